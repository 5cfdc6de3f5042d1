"""The web page for reviewing and browsing."""
