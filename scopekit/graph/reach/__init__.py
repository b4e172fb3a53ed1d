"""Who uses what: call sites, and the instances that they make."""
