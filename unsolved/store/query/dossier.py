"""Gather what the store knows about problems: who posed them, what is known, who has looked."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from unsolved.records import Quote
from unsolved.store.db.connection import Connection, Row, rows
from unsolved.store.query import filters
from unsolved.store.query.filters import ANY
from unsolved.text.words import counted

# Each problem with its duplicates, or with the problem that it duplicates and that one's others.
_GROUPS = """WITH kept AS (
        SELECT problem_id, if(state = 'duplicate', duplicate_of, problem_id) AS kept FROM states)
    SELECT kept, problem_id FROM kept
    WHERE kept IN (SELECT kept FROM kept WHERE problem_id IN (SELECT unnest(?::VARCHAR[])))"""
_LATER = """SELECT problem_id, work_id, title, authors, published, url, status, quote, pending
    FROM later_evidence JOIN works ON id = work_id
    WHERE problem_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY published NULLS LAST, id, position"""


@dataclass(frozen=True)
class Statement:
    """A place at which a paper states the problem."""

    problem_id: str
    paper_id: str
    title: str | None
    authors: tuple[str, ...]
    date: date | None
    label: str | None
    page: int | None
    link: str | None  # a `file:` address, for a local paper


@dataclass(frozen=True)
class LaterClaim:
    """A later paper's word that the problem is settled. `quote` is under that paper's licence."""

    paper_id: str
    title: str | None
    authors: tuple[str, ...]
    date: date | None
    link: str
    status: str
    quote: str
    is_confirmed: bool  # by a person


@dataclass(frozen=True)
class Search:
    """A look through the papers that cite one that states the problem."""

    paper_id: str
    at: datetime
    services: tuple[str, ...]  # this and the counts are not known of an imported or early one
    listed: int | None
    read: int | None

    def __str__(self) -> str:
        where = f" through {' and '.join(self.services)}" if self.services else ""
        found = ""
        if self.listed is not None:
            found = f": {counted(self.listed, 'citing paper')}"
            found += f", {self.read} read in full" if self.listed else ""
        return f"{self.at:%Y-%m-%d}, from {self.paper_id}{where}{found}"


@dataclass(frozen=True)
class Dossier:
    """`credit`, `references` and `known` are the paper's text, and so are under its licence."""

    id: str
    proposer: str | None  # whose problem the paper says it is
    is_own: bool  # the paper's authors say that they pose it
    origins: tuple[str, ...]  # where it was posed, as "Miller 1987"
    references: tuple[str, ...]  # the same, as the paper's bibliography has them
    credit: Quote | None  # the sentence that says so
    known: tuple[Quote, ...]  # results and bounds that the paper gives beside it
    stated: Statement
    also_stated: tuple[Statement, ...]  # in other papers, the earliest first
    later: tuple[LaterClaim, ...]
    searches: tuple[Search, ...]  # the latest first; none if nobody has looked
    paper_count: int

    @property
    def posed(self) -> str:
        """Say in a sentence who posed it and where."""
        where = f"; the paper cites {', '.join(self.origins)}" if self.origins else ""
        if self.proposer:
            return f"Attributed to {self.proposer}{where}."
        if self.is_own:
            return f"Posed in this paper, by {', '.join(self.stated.authors) or 'its authors'}."
        return "No proposer is recorded."

    @property
    def searched(self) -> str:
        """Say in a sentence whether anybody has looked for later work."""
        if not self.searches:
            return "Nobody has looked for later work."
        return f"Later work was searched for on {'; on '.join(map(str, self.searches))}."


def dossiers(connection: Connection, ids: Collection[str]) -> dict[str, Dossier]:
    """Return those of some whole ids that the store has. Any number take three queries."""
    kept_as = {row["problem_id"]: row["kept"] for row in rows(connection, _GROUPS, list(ids))}
    chosen, parameters = filters.problems(ANY, among=list(kept_as))
    query = f"""SELECT problem_id, work_id, title, authors, published, label, page, link,
            attributed_to, origins, background, checked_at, checked_with, citing_listed, citing_read
        FROM ({chosen}) ORDER BY published NULLS LAST, work_id, position, problem_id"""
    problems = {row["problem_id"]: row for row in rows(connection, query, parameters)}
    groups: dict[str, dict[str, Row]] = defaultdict(dict)
    for key, row in problems.items():
        groups[kept_as[key]].setdefault(row["work_id"], row)
    later = defaultdict(list)
    for row in rows(connection, _LATER, list(groups)):
        later[row["problem_id"]].append(_claim(row))
    return {
        key: _dossier(problems[key], groups[kept_as[key]].values(), later[kept_as[key]])
        for key in ids
        if key in problems
    }


def _dossier(own: Row, group: Collection[Row], later: list[LaterClaim]) -> Dossier:
    background = json.loads(own["background"] or "{}")
    searches = [_search(row) for row in group if row["checked_at"]]
    return Dossier(
        id=own["problem_id"],
        proposer=own["attributed_to"],
        is_own=background.get("is_own", False),
        origins=tuple(own["origins"]),
        references=tuple(background.get("references", ())),
        credit=Quote(**background["credit"]) if background.get("credit") else None,
        known=tuple(Quote(**quote) for quote in background.get("known", ())),
        stated=_statement(own),
        also_stated=tuple(_statement(row) for row in group if row["work_id"] != own["work_id"]),
        later=tuple(later),
        searches=tuple(sorted(searches, key=lambda search: search.at, reverse=True)),
        paper_count=len({row["work_id"] for row in group} | {c.paper_id for c in later}),
    )


def _paper(row: Row) -> tuple[str, str | None, tuple[str, ...], date | None]:
    return row["work_id"], row["title"], tuple(row["authors"] or ()), row["published"]


def _statement(row: Row) -> Statement:
    return Statement(row["problem_id"], *_paper(row), row["label"], row["page"], row["link"])


def _claim(row: Row) -> LaterClaim:
    return LaterClaim(*_paper(row), row["url"], row["status"], row["quote"], not row["pending"])


def _search(row: Row) -> Search:
    services = tuple(row["checked_with"] or ())
    return Search(
        row["work_id"], row["checked_at"], services, row["citing_listed"], row["citing_read"]
    )
