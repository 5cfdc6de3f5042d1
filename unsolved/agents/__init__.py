"""Find the problems in a Document and make each one stand alone."""
