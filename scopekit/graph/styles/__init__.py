"""Which rules style which elements, and which declarations win."""
