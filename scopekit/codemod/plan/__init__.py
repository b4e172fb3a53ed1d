"""Decide which instances a wish is for, and keep the drafts that grant it."""
