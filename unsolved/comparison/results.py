"""What a comparison finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from unsolved.pipeline.report import Outcome
from unsolved.records import Status


class Verdict(StrEnum):
    """The surest first."""

    SAME = "same"  # word for word, or by the pair judge
    LIKELY = "likely"
    POSSIBLE = "possible"
    DISTINCT = "distinct"  # by the pair judge


@dataclass
class Match:
    """A row of the other collection."""

    id: str  # its own, or "row 12"
    statement: str
    status: Status
    link: str | None
    score: float
    verdict: Verdict
    statuses_disagree: bool
    reason: str | None = None  # the pair judge's


@dataclass
class Compared:
    """One of our problems. With no matches, none was found."""

    id: str
    statement: str
    status: Status
    matches: list[Match] = field(default_factory=list)
    ruled_out: list[Match] = field(default_factory=list)  # by the pair judge


@dataclass
class Comparison(Outcome):
    rows: int = 0  # of the other collection
    problems: list[Compared] = field(default_factory=list)
