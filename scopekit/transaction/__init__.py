"""The only code that writes source: all files or none, revertible, and recovered after a crash."""
