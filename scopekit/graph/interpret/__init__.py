"""Work out what expressions are worth, without running anything."""
