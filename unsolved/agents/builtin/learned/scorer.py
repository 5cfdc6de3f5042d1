"""Give the chance of a yes: a linear model on words, and trees on its score and other values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from unsolved.records.calibration import chance_of

WORDS = "words"  # the name under which the trees get the linear model's score


@dataclass(frozen=True)
class Case:
    """What a scorer is shown of one thing."""

    values: Mapping[str, float]
    words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Trees:
    """All trees' nodes, in parallel lists. A leaf is both its own children."""

    names: list[str]
    roots: list[int]
    depth: int
    feature: list[int]
    split: list[float]
    left: list[int]
    right: list[int]
    value: list[float]

    def logits(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        roots, feature, split, children, value = self._arrays
        cells = chain.from_iterable(map(row.get, self.names, repeat(0)) for row in rows)
        table = np.fromiter(cells, float, len(rows) * len(self.names))
        nodes, starts = roots[None, :], np.arange(0, len(table), len(self.names))[:, None]
        for _ in range(self.depth):  # `take` is several times as fast as indexing
            goes_left = table.take(starts + feature.take(nodes)) <= split.take(nodes)
            nodes = children.take(2 * nodes + goes_left)
        sums: list[float] = value.take(nodes).sum(axis=1).tolist()
        return sums if self.depth else sums * len(rows)

    @cached_property
    def _arrays(self) -> list[Any]:
        children = np.column_stack([self.right, self.left]).ravel()
        return [np.array(a) for a in (self.roots, self.feature, self.split, children, self.value)]


@dataclass(frozen=True)
class Scorer:
    bias: float
    words: dict[str, float]
    trees: Trees

    def by_words(self, words: Iterable[str]) -> float:
        """Return the log odds by the linear model alone, which is quick."""
        return self.bias + math.fsum(map(self.words.get, words, repeat(0.0)))

    def chances(self, cases: Sequence[Case]) -> list[float]:
        rows = [{**case.values, WORDS: self.by_words(case.words)} for case in cases]
        return [chance_of(logit) for logit in self.trees.logits(rows)] if rows else []

    def chance(self, case: Case) -> float:
        return self.chances([case])[0]
