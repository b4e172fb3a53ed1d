"""CSS, SCSS and CSS Modules, as files or as slices of other files."""
