"""Tailwind CSS 3 and 4: what a class sets, and which class sets a value. No configuration is ever run."""
