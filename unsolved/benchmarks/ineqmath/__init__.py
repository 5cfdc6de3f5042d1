"""IneqMath: inequalities, as a best constant or a relation."""
