"""The ways to make one change: in a rule, a class, a prop or a text."""
