"""Find files, cache their summaries, and link them into the tree that the project can render."""
