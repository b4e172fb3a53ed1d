"""Judge proposed contents against the scope of an element. Nothing here writes source."""
