"""Mine open problems from the mathematics literature."""
