"""Find the source that owns an element on a page, change only that, and undo it."""
