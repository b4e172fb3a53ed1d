"""Register scopekit with coding agents."""
