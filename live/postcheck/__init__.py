"""Flag design anti-patterns in what a variant changed. A finding informs; it never rejects."""
