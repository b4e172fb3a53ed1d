"""Reduce one file to a frozen summary. Nothing here reads the disk or resolves an import."""
