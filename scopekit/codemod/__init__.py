"""Turn a wish about an element into byte-span edits of its source. Nothing here reprints a file."""
