"""A problem and its paper as a reader sees them, in a document, a digest or the site."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import TypeVar
from urllib.parse import quote

from unsolved.publishing.markup import tidy
from unsolved.records import State, Status
from unsolved.store.db.connection import Row
from unsolved.text.encoding import harmless
from unsolved.text.latex import opening

STATUS_NAMES = {
    Status.OPEN: "Open",
    Status.PARTIALLY_SOLVED: "Partly solved",
    Status.SOLVED: "Solved",
    Status.UNKNOWN: "Status unknown",
}
_MOST_AUTHORS = 4
_PREVIEW = 450  # characters
_AT_ARXIV = re.compile(r"https?://(?:\w+\.)?arxiv\.org/(?:abs|pdf)/([\w./-]+?\d)(?:\.pdf)?")
_CREATIVE_COMMONS = re.compile(
    r"(?:(?:^cc[- ]|creativecommons\.org/licenses/)(by(?:-[ns][acd])*)|^cc0|publicdomain/zero)"
    r"(?:[-/ ](\d\.\d))?",
    re.I,
)
_KEY = TypeVar("_KEY")


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    authors: tuple[str, ...]
    date: date | None
    doi: str | None
    url: str | None
    license: str | None

    @property
    def byline(self) -> str:
        if len(self.authors) > _MOST_AUTHORS:
            return f"{self.authors[0]} et al."
        return ", ".join(self.authors)

    @property
    def license_name(self) -> str:
        """Write "CC BY 4.0" for its address, or for "cc-by-4.0"."""
        given = one_line(self.license)
        if found := _CREATIVE_COMMONS.search(given):
            kind = (found[1] or "0").upper()
            return f"CC{kind if kind == '0' else ' ' + kind} {found[2] or ''}".strip()
        return "arXiv's own" if "arxiv.org/licenses/" in given else given or "Not known"

    @property
    def arxiv_id(self) -> str | None:
        found = _AT_ARXIV.fullmatch(self.url or "")
        return found[1] if found else None

    @property
    def reference(self) -> str | None:
        """The shortest thing that one can type to find it."""
        if self.arxiv_id:
            return f"arXiv:{self.arxiv_id}"
        return f"doi:{self.doi}" if self.doi else self.url


@dataclass(frozen=True)
class Entry:
    id: str
    paper: Paper
    statement: str  # this and `question` are empty where a licence withholds them
    question: str
    label: str | None
    page: int | None
    url: str | None
    names: tuple[str, ...]
    proposer: str | None
    field: str
    topic: str  # its tag
    status: Status
    status_as_of: date | None
    proposed_status: Status | None
    state: State
    supplied: tuple[str, ...]  # the terms that a model defined

    @property
    def heading(self) -> str:
        if self.names:
            return capitalised(self.names[0])
        label = self.label or "Problem"
        return f"Problem {label}" if not re.search(r"[^\W\d_]{3}", label) else label

    @property
    def credit(self) -> str | None:
        """The proposer, unless the heading has the name already."""
        return None if self.proposer and self.proposer in self.heading else self.proposer

    @property
    def place(self) -> str:
        """The citation, less the label where that is the heading."""
        return self.citation if self.names else f"p. {self.page}" if self.page else ""

    @property
    def citation(self) -> str:
        """Where in its paper it is."""
        return ", ".join(filter(None, [self.label, f"p. {self.page}" if self.page else None]))

    @property
    def preview(self) -> str:
        """A long statement starts with its definitions, so the question stands for it."""
        is_short = len(self.statement) <= _PREVIEW
        return self.statement if is_short else opening(self.question or self.statement, _PREVIEW)

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before trusting it."""
        notes = []
        if self.state is not State.ACCEPTED:
            notes.append(f"Not accepted: {self.state.replace('_', ' ')}.")
        if self.proposed_status:
            claim = STATUS_NAMES[self.proposed_status].lower()
            notes.append(f"A later paper says that it is {claim}; nobody has confirmed that.")
        if self.supplied:
            notes.append(f"A model, and not the paper, defined: {', '.join(self.supplied)}.")
        return notes


def entry(record: Row) -> Entry:
    """`record` has the exported columns."""
    url = web_address(record["question_link"])
    doi = record["doi"] and one_line(record["doi"])
    scheme, _, address = record["source"].partition("://")
    name = address if scheme in ("http", "https") else re.split(r"[/\\]", record["source"])[-1]
    paper = Paper(
        id=record["paper_id"],
        title=one_line(record["title"]) or one_line(name) or "Untitled",
        authors=tuple(filter(None, map(one_line, record["authors"] or ()))),
        date=record["paper_date"],
        doi=doi,
        url=url.partition("#")[0] if url else doi and f"https://doi.org/{quote(doi)}",
        license=record["license"],
    )
    return Entry(
        id=record["id"],
        paper=paper,
        statement=tidy(record["self_contained_problem"]),
        question=tidy(record["original_question"]),
        label=one_line(record["label"]) or None,
        page=record["page"],
        url=url or paper.url,
        names=tuple(filter(None, map(one_line, record["names"]))),
        proposer=one_line(record["attributed_to"]) or None,
        field=one_line(record["taxonomy_level_2"] or record["taxonomy_level_1"]) or "Unclassified",
        topic=capitalised(one_line(record["taxonomy_level_3"])) or "General",
        status=Status(record["open_status"]),
        status_as_of=record["status_as_of"],
        proposed_status=record["proposed_status"] and Status(record["proposed_status"]),
        state=State(record["state"]),
        supplied=tuple(one_line(item["term"]) for item in record["supplied_definitions"] or ()),
    )


def grouped(entries: Iterable[Entry], key: Callable[[Entry], _KEY]) -> dict[_KEY, list[Entry]]:
    groups: dict[_KEY, list[Entry]] = defaultdict(list)
    for one in entries:
        groups[key(one)].append(one)
    return dict(groups)


def by_subject(entries: Iterable[Entry]) -> dict[str, dict[str, list[Entry]]]:
    """Group by field, and then by topic. Within a topic, the order is kept."""
    ordered = sorted(entries, key=lambda one: (one.field, one.topic))
    fields = grouped(ordered, lambda one: one.field)
    return {field: grouped(some, lambda one: one.topic) for field, some in fields.items()}


def web_address(url: str | None) -> str | None:
    """A path on this machine is of no use to a reader, and a `javascript:` address is harmful."""
    if not (url and re.match(r"https?://[^\s/]", url, re.I)):
        return None
    return quote(harmless(url), safe="/:?=&%#+,;@!*~$")


def one_line(text: str | None) -> str:
    return " ".join(tidy(text).split())


def capitalised(text: str) -> str:
    """Leave a symbol as it is: "p-adic", "n! conjecture"."""
    return text[0].upper() + text[1:] if re.match("[a-z]{2}", text) else text
