"""The answers of locate, owner, impact and graph, as JSON."""
