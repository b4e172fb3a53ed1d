"""Pick an element, and try changes on it one at a time."""
