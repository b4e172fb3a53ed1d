"""Find, read, search and cache the files of a project."""
