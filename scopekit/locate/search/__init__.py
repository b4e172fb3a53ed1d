"""Find the nodes that fit best, and decide whether one stands out."""
