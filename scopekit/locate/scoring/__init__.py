"""How badly a node fits what was seen."""
