"""What a paper is asked once for each problem, looked up instead of searched for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from unsolved.records import Block, Kind

T = TypeVar("T")

_TOKEN = re.compile(r"\d+(?:\.\d+)*|[^\W\d]+")  # "2.1", "lemma"
_TAG = re.compile(r"\(([^()]{1,24})\)|\\tag\{([^{}]*)\}")  # "(2. 1)", "\tag{2.1}"
_PLAIN_WORD = re.compile(r"(?<![\w@/.~])\w++(?![@/])")  # not the "miller" of "a.miller@"


def grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


class Texts(Generic[T]):
    """Some things, to be found by the words and numbers of their texts."""

    def __init__(self, texts: Iterable[tuple[T, str]]) -> None:
        self._by_token = grouped(
            (token, thing) for thing, text in texts for token in {*_TOKEN.findall(text.lower())}
        )

    def may_have(self, phrase: str) -> Sequence[T]:
        """Return those that have a phrase's rarest word or number."""
        having = (self._by_token.get(token, ()) for token in _TOKEN.findall(phrase.lower()))
        return min(having, key=len, default=())


class Index:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    @cached_property
    def by_number(self) -> dict[str, list[int]]:
        """Return the statements and items by their labels' ends: "2.1" for "Lemma 2.1"."""
        return grouped(
            (label.strip("*().") if block.kind is Kind.ITEM else label.rpartition(" ")[2], at)
            for at, block in enumerate(self._blocks)
            if (label := block.label) and block.kind in (Kind.ITEM, Kind.STATEMENT)
        )

    @cached_property
    def by_tag(self) -> dict[str, list[int]]:
        """Return the blocks that set or cite each equation's number."""
        return grouped(
            (tag, at)
            for at, block in enumerate(self._blocks)
            for tag in {
                "".join(a.split()).replace("∗", "*") or b for a, b in _TAG.findall(block.plain)
            }
        )

    @cached_property
    def words(self) -> frozenset[str]:
        """Return the words in the case in which they are written, but for those in addresses."""
        return frozenset(word for b in self._blocks for word in _PLAIN_WORD.findall(b.plain))

    @cached_property
    def before_list(self) -> list[int]:
        """Return, for each block, the last one up to it that is not an item."""
        found: list[int] = []
        for at, block in enumerate(self._blocks):
            found.append(found[-1] if found and block.kind is Kind.ITEM else at)
        return found
