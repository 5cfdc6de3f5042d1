"""Compare the store's problems with another collection, without importing it."""

from unsolved.comparison.results import Compared, Comparison, Match, Verdict
from unsolved.comparison.run import compare

__all__ = ["Compared", "Comparison", "Match", "Verdict", "compare"]
