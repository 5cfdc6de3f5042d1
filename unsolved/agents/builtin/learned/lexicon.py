"""What is standard: how many authors use a term or symbol, and how many of those define it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_MOSTLY_DEFINED, _SELDOM_DEFINED = 0.5, 0.1
_MANY_AUTHORS = 40
FEWEST_AUTHORS = 3  # of an entry, so that none tells of one document


@dataclass(frozen=True)
class Lexicon:
    authors: Mapping[str, Sequence[int]]  # by key: those who use it, and those who define it

    def is_standard(self, key: str) -> bool:
        using, defining = self.authors.get(key, (0, 0))
        # Authors often define a classical function such as chi, but it keeps its meaning.
        is_classical = bool(using) and key.startswith("$") and key.islower()
        return is_classical or using >= _MANY_AUTHORS / 2 or defining < _MOSTLY_DEFINED * using

    def is_everyday(self, key: str) -> bool:
        """Tell a word such as "graph", which a paper may define though its readers know it."""
        using, defining = self.authors.get(key, (0, 0))
        return using >= _MANY_AUTHORS and defining < _MOSTLY_DEFINED / 2 * using

    def is_plain(self, key: str) -> bool:
        """Tell a word such as "every", which many authors use and hardly any defines."""
        using, defining = self.authors.get(key, (0, 0))
        return using >= _MANY_AUTHORS / 2 and defining < _SELDOM_DEFINED * using

    def usage(self, key: str) -> dict[str, float]:
        using, defining = self.authors.get(key, (0, 0))
        parts = [self.authors.get(part, (0, 0))[0] for part in key.split()]
        return {
            "authors": math.log1p(using),
            "authors_defining": (defining + 0.3) / (using + 1),
            "authors_of_rarest_word": math.log1p(min(parts)),
            "authors_of_commonest_word": math.log1p(max(parts)),
        }
