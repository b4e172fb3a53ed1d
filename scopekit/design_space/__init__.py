"""Design Space's files, the agent's side of its review loop, and the promotion of its overrides into source."""
