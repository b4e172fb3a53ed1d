"""What routers and hosts show, and at which address."""
