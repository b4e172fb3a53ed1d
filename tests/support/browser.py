"""Real parts for tests: Chromium, Vite, and what the browser itself knows of a page."""
