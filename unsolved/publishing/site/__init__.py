"""A static site of the corpus, which any web host can serve."""
