"""A problem, with the passages, evidence and doubts that go with it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from unsolved.records.document import (
    Span,
)
from unsolved.records.work import Metadata, Origin

BUILTIN = "builtin"  # the engine that needs no model
REVIEWER = "reviewer"  # in its place, for a problem that a person added
IMPORTED = "imported"  # stands for the engine of a row that none has read


class Form(StrEnum):
    """How a document poses a problem."""

    HEADED = "headed"
    NUMBERED = "numbered"
    PROSE = "prose"
    IMPORTED = "imported"


class Status(StrEnum):
    OPEN = "open"
    PARTIALLY_SOLVED = "partially_solved"
    SOLVED = "solved"
    UNKNOWN = "unknown"


class Reason(StrEnum):
    """Why a person should look at a problem."""

    UNDEFINED_TERM = "undefined_term"
    DANGLING_REFERENCE = "dangling_reference"
    GARBLED_MATH = "garbled_math"
    NEEDS_FIGURE = "needs_figure"
    MAYBE_NOT_A_PROBLEM = "maybe_not_a_problem"
    LOW_CONFIDENCE = "low_confidence"
    UNCERTAIN_STATUS = "uncertain_status"
    DOUBTFUL_DUPLICATE = "doubtful_duplicate"
    DAMAGED_FILE = "damaged_file"
    OCR_TEXT = "ocr_text"
    UNCERTAIN_TEXT = "uncertain_text"
    NOT_SELF_CONTAINED = "not_self_contained"
    UNFAITHFUL = "unfaithful"
    FAILED_CHECK = "failed_check"
    MODEL_FAILED = "model_failed"
    NOT_A_PROBLEM = "not_a_problem"  # rejects it, until a person says otherwise
    FAILED_ASSESSMENT = "failed_assessment"
    PAPER_CHANGED = "paper_changed"  # since a person worded it
    WITHDRAWN = "withdrawn"
    STATUS_CHANGE = "status_change"  # leaves its problem accepted
    NO_FULL_TEXT = "no_full_text"  # on a work


class State(StrEnum):
    ACCEPTED = "accepted"
    NEEDS_REVIEW = "needs_review"
    DUPLICATE = "duplicate"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class Passage:
    """A quote that the Refiner drew on, and the term or reference that it explains."""

    term: str
    quote: str
    span: Span | None = None


@dataclass(frozen=True)
class Supplied:
    """A standard definition that a model gave, because the paper omits it."""

    term: str
    definition: str


@dataclass(frozen=True)
class Evidence:
    """A quote that bears on a problem's status, and what it is taken to show."""

    claim: str
    quote: str
    span: Span | None = None
    title: str | None = None  # this and `url` only if it is from another paper
    url: str | None = None


@dataclass(frozen=True)
class Doubt:
    reason: Reason
    detail: str = ""  # such as the term that has no definition


@dataclass(frozen=True)
class Subject:
    area: str
    field: str
    tag: str | None = None


@dataclass(frozen=True)
class Quote:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Background:
    """What a paper says beside a problem. All of it is the paper's own text."""

    credit: Quote | None = None  # the sentence that says whose it is
    is_own: bool = False  # the paper's authors say that they pose it
    references: tuple[str, ...] = ()  # the entries of its bibliography that the credit cites
    known: tuple[Quote, ...] = ()  # results and bounds


@dataclass(frozen=True)
class Problem:
    """One problem as the agents leave it. The store gives it an id and a state."""

    original_question: str
    self_contained_problem: str
    form: Form
    span: Span | None = None
    label: str | None = None
    context: tuple[Passage, ...] = ()
    status: Status = Status.OPEN
    status_summary: str = ""
    evidence: tuple[Evidence, ...] = ()
    attributed_to: str | None = None
    names: tuple[str, ...] = ()  # that it goes by, such as "Collatz conjecture"
    origins: tuple[str, ...] = ()  # short citations of the works that it is quoted from
    subject: Subject | None = None
    doubts: tuple[Doubt, ...] = ()
    engine: str = BUILTIN
    prompt_hash: str | None = None
    supplied_definitions: tuple[Supplied, ...] = ()
    # Both are None where nothing is calibrated.
    confidence: float | None = None  # the chance that the record is usable
    problem_confidence: float | None = None  # the chance that it is a real problem
    measures: tuple[tuple[str, float], ...] = ()  # that `confidence` was weighed from
    background: Background | None = None


@dataclass(frozen=True)
class Posed:
    """A stored problem, as a claim is matched to it."""

    id: str
    label: str | None
    question: str
    names: tuple[str, ...] = ()
    solved: bool = False


@dataclass(frozen=True)
class Imported:
    """One row of an existing collection."""

    problem: Problem
    source: str
    position: int
    source_id: str | None = None
    paper_id: str | None = None
    link: str | None = None
    page: int | None = None
    evidence_json: str | None = None
    evidence_urls: tuple[str, ...] = ()
    metadata: Metadata = Metadata()
    # The rest is set only for a row of our own export.
    own_id: str | None = None
    state: State | None = None
    reviewed_at: datetime | None = None
    status_as_of: date | None = None
    duplicate_of: str | None = None
    distinct_from: tuple[str, ...] = ()
    later: tuple[Evidence, ...] = ()  # that a pending change of status rests on
    context_pages: tuple[int | None, ...] = ()
    locator: str | None = None
    title_origin: Origin | None = None
    checked_at: datetime | None = None
    ratings: tuple[tuple[str, float], ...] = ()  # by column
