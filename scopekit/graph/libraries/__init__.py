"""What is known of the DOM that dependencies make."""
