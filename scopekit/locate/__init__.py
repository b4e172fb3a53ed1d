"""Turn evidence about a DOM element into ranked owners in source. Never guesses silently."""
