"""Live mode: pick an element on a running app, flip through variants, accept or discard."""
