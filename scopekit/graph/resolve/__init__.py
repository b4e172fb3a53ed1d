"""Follow an import to a file, as the settings of a project say."""
