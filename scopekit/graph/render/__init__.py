"""Turn values into the elements of a page, keeping every alternative."""
