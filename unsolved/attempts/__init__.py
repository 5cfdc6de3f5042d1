"""From problems to training data. The names here are public."""

from unsolved.attempts.auditing import Audited, audit
from unsolved.attempts.rating import Rated, rate
from unsolved.attempts.sampling import Attempted, attempt
from unsolved.attempts.sft import Filtered, export_sft
from unsolved.attempts.training import Recipe, Trained, train

__all__ = [
    "Attempted",
    "Audited",
    "Filtered",
    "Rated",
    "Recipe",
    "Trained",
    "attempt",
    "audit",
    "export_sft",
    "rate",
    "train",
]
