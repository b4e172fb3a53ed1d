"""The server's side of the overlay's Comment, Edit, Tweaks and Questions tools."""
