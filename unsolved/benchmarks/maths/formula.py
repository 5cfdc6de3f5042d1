"""A formula as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace


class FormulaError(ValueError):
    """The text is not a formula that can be read, or has no value."""


@dataclass(frozen=True)
class Formula:
    kind: str  # number, symbol, call, list, sum, prod, neg, or one of + - * / ^
    parts: tuple[Formula, ...] = ()
    name: str = ""  # the digits, the symbol, the function or the index

    def walk(self) -> Iterator[Formula]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def is_rounded(self) -> bool:
        return any(node.kind == "number" and "." in node.name for node in self.walk())

    def substituted(self, name: str, new: Formula) -> Formula:
        if self == symbol(name):
            return new
        return replace(self, parts=tuple(part.substituted(name, new) for part in self.parts))


def symbol(name: str) -> Formula:
    return Formula("symbol", name=name)


def number(digits: object) -> Formula:
    return Formula("number", name=str(digits))


def call(name: str, *arguments: Formula) -> Formula:
    return Formula("call", arguments, name)
