"""Stand between the browser and the app, and carry messages."""
