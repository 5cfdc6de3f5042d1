"""The typed records that every stage passes around.

Text has one spelling throughout: prose is plain Unicode, inline maths is `$...$`, a display is
`$$...$$` inside its sentence (with `\\tag{3}` if it is numbered), and a dollar sign is `\\$`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any

BUILTIN = "builtin"  # the engine that needs no model
DONE = "✓"  # the label of a list's item that is ticked off or struck out

Range = tuple[int, int]
Rect = tuple[float, float, float, float]


class UnsolvedError(Exception):
    """A fault whose message names its cause and can be shown to the user as it is."""


class UnreadableError(UnsolvedError):
    """One input cannot be read; the others can go on."""


class OutageError(UnsolvedError):
    """A service is down or refuses us for now. That says nothing of the work that was asked for."""


class UsageError(UnsolvedError):
    """A setting or an argument is wrong, so nothing was done."""


class StoppedError(UnsolvedError):
    """The run cannot go on. What it had finished is stored."""


class ModelDownError(StoppedError):
    """The model's server keeps failing, which one request may be the cause of."""


class StaleError(UnsolvedError):
    """A decision was made on something that has changed since."""


class PendingError(UnsolvedError):
    """One input waits for the replies of a batch; the others can go on."""


class Kind(StrEnum):
    HEADING = "heading"
    ABSTRACT = "abstract"
    STATEMENT = "statement"  # under a run-in heading: Theorem, Conjecture, Remark, Proof, ...
    PARAGRAPH = "paragraph"
    ITEM = "item"
    FOOTNOTE = "footnote"
    CAPTION = "caption"
    REFERENCE = "reference"  # one entry of the bibliography


class Format(StrEnum):
    PDF = "pdf"
    TEX = "tex"
    HTML = "html"
    MARKDOWN = "markdown"
    TEXT = "text"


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
    UNCERTAIN_STATUS = "uncertain_status"
    DOUBTFUL_DUPLICATE = "doubtful_duplicate"
    DAMAGED_FILE = "damaged_file"
    OCR_TEXT = "ocr_text"
    NOT_SELF_CONTAINED = "not_self_contained"
    UNFAITHFUL = "unfaithful"
    FAILED_CHECK = "failed_check"
    MODEL_FAILED = "model_failed"
    NOT_A_PROBLEM = "not_a_problem"  # rejects it, until a person says otherwise
    WITHDRAWN = "withdrawn"
    STATUS_CHANGE = "status_change"  # leaves its problem accepted
    NO_FULL_TEXT = "no_full_text"  # on a work


class State(StrEnum):
    ACCEPTED = "accepted"
    NEEDS_REVIEW = "needs_review"
    DUPLICATE = "duplicate"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"


class Origin(StrEnum):
    """Where facts about a work come from, the most trusted first."""

    ARXIV = "arxiv"
    ZBMATH = "zbmath"
    OPENALEX = "openalex"
    CROSSREF = "crossref"
    DOCUMENT = "document"


class Likeness(StrEnum):
    """What dedup makes of two similar problems."""

    SAME = "same"
    DOUBTFUL = "doubtful"
    RELATED = "related"


@dataclass(frozen=True)
class Region:
    """Where text stands: a 1-based page and a rectangle in points from its top left corner."""

    page: int
    rect: Rect
    offset: int = 0  # in the block's text, of the first character that stands here


@dataclass(frozen=True)
class Content:
    """A block's exact text, and what is known of its parts by offset."""

    text: str
    emphasis: tuple[Range, ...] = ()  # set apart by italics or bold, as a defined term often is
    garbled: tuple[Range, ...] = ()  # the reader could not recover this stretch
    regions: tuple[Region, ...] = ()


@dataclass(eq=False)
class Block:
    """A unit of a document. Its text leaves out its label and note.

    A statement is one block from its heading to its end; a newline parts its paragraphs and items.
    """

    kind: Kind
    plain: str  # the words, with maths only roughly: cheap, for searching
    build: Callable[[], Content]  # costly for a PDF, so called on demand
    label: str | None = None  # "Conjecture 1.2"; an item's "(a)"; a section's or reference's "3"
    note: str | None = None  # "Erdős [4]" in "Conjecture 2 (Erdős [4])"
    level: int = 0  # depth of a heading or an item, from 1
    regions: tuple[Region, ...] = ()  # one for each page or column that it touches

    @classmethod
    def of(
        cls,
        kind: Kind,
        content: Content | str,
        label: str | None = None,
        note: str | None = None,
        level: int = 0,
    ) -> Block:
        """Make a block whose text is already known."""
        known = Content(content) if isinstance(content, str) else content
        return cls(kind, known.text, lambda: known, label, note, level, known.regions)

    @cached_property
    def content(self) -> Content:
        return self.build()

    @property
    def text(self) -> str:
        return self.content.text


@dataclass(frozen=True)
class Metadata:
    """What is known of a work; empty where the document does not say."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    arxiv_id: str | None = None  # without its version
    version: int | None = None
    doi: str | None = None
    published: date | None = None
    license: str | None = None
    categories: tuple[str, ...] = ()  # arXiv's, the primary one first
    msc: tuple[str, ...] = ()

    def filled_from(self, other: Metadata) -> Metadata:
        names = (field.name for field in fields(self))
        return Metadata(**{name: getattr(self, name) or getattr(other, name) for name in names})


@dataclass(frozen=True)
class Copy:
    """An address at which a work's full text is said to be open."""

    url: str
    license: str | None = None


@dataclass(frozen=True)
class Work:
    """What the services say of a work. Nothing is extracted from it."""

    metadata: Metadata
    origin: Origin  # of its title
    locator: str  # by which it was asked for
    keys: tuple[str, ...] = ()  # besides its arXiv id and DOI: "zbl:1564.14033", "zbmath:7950525"
    withdrawn: str | None = None  # the authors' reason
    preprints: tuple[str, ...] = ()  # arXiv ids that are said to be this work, not yet checked
    copies: tuple[Copy, ...] = ()
    paywalled: bool = False

    @property
    def aliases(self) -> tuple[str, ...]:
        known = {"arxiv": self.metadata.arxiv_id, "doi": self.metadata.doi}
        return (*(f"{scheme}:{key}" for scheme, key in known.items() if key), *self.keys)


@dataclass(frozen=True, eq=False)
class Document:
    file_hash: str  # SHA-256 of the file that the text came from
    format: Format
    blocks: tuple[Block, ...]
    metadata: Metadata = Metadata()
    doubts: tuple[Reason, ...] = ()  # hold for every problem in it
    notices: tuple[str, ...] = ()  # what the user should know, such as a missing included file


@dataclass(frozen=True)
class Span:
    """A stretch of a document, from an offset in one block's text to an offset in another's."""

    file_hash: str
    first_block: int
    start: int
    last_block: int
    end: int
    regions: tuple[Region, ...] = ()

    @property
    def page(self) -> int | None:
        return self.regions[0].page if self.regions else None


@dataclass(frozen=True)
class Passage:
    """A quote that the Refiner drew on, and the term or reference that it explains."""

    term: str
    quote: str
    span: Span | None = None


@dataclass(frozen=True)
class Evidence:
    """A quote that bears on a problem's status, and what it is taken to show."""

    claim: str
    quote: str
    span: Span | None = None
    title: str | None = None  # this and `url` only if it is from another paper
    url: str | None = None


@dataclass(frozen=True)
class Citing:
    """A passage in which a later paper cites a work."""

    title: str | None
    url: str
    quote: str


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


@dataclass(frozen=True)
class Limits:
    """What one document may take. Each is a setting of the same name."""

    largest_file: float = 500  # MB, as are the next two
    largest_unpacked: float = 500
    document_memory: float = 4000
    most_pages: int = 3000
    document_timeout: float = 900  # seconds

    def check_size(self, size: int) -> None:
        if size > self.largest_file * 1e6:
            raise UnreadableError(f"the file is over {self.largest_file:g} MB (see largest_file)")


LIMITS = Limits()


@dataclass(frozen=True)
class Input:
    """One work's files, ready to be read."""

    source: str  # the path or address that its records name
    data: bytes
    tex: bytes | None = None  # its source, where `data` is the PDF of a paper that has both
    tex_name: str = ""
    name: str = ""  # whose suffix tells the format, where that of `source` does not
    locator: str | None = None  # what the user named, where that is not `source`
    work_id: str | None = None  # where it is known before reading
    metadata: Metadata = Metadata()  # from the services; it counts for more than what is printed
    only: tuple[Posed, ...] = ()  # stored problems to do again, leaving the work's others alone
    origin: Origin = Origin.DOCUMENT  # of `metadata`, unless the store has that already


@dataclass(frozen=True)
class Claim:
    """A paper's word that a problem of some work that it cites is settled."""

    status: Status
    quote: str
    page: int | None = None
    references: tuple[str, ...] = ()  # entries of its bibliography; one of them is that work
    label: str | None = None  # by which it cites the problem: "Conjecture 1.6"
    name: str | None = None  # "Kohn's conjecture"
    about: str = ""  # what it says that the problem is
    firm: bool = False  # it speaks of its own result, and cites the work then and there


@dataclass(frozen=True)
class Posed:
    """A stored problem, as a claim is matched to it."""

    id: str
    label: str | None
    question: str
    names: tuple[str, ...] = ()
    solved: bool = False


@dataclass(frozen=True)
class Mined:
    """All that came of one input."""

    source: str
    format: Format
    metadata: Metadata
    problems: tuple[Problem, ...]
    notices: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    work_id: str | None = None
    locator: str | None = None
    engine: str = BUILTIN
    replaces: tuple[str, ...] | None = None  # ids, where only these problems were done again
    origin: Origin = Origin.DOCUMENT
    key: str = ""  # of its content and the code that read it
    file_hashes: tuple[str, ...] = ()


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
    later: tuple[Evidence, ...] = ()  # that a pending change of status rests on
    context_pages: tuple[int | None, ...] = ()
    locator: str | None = None
    title_origin: Origin | None = None
    checked_at: datetime | None = None
    ratings: tuple[tuple[str, float], ...] = ()  # by column


@dataclass(frozen=True)
class Wording:
    """What dedup compares of a problem."""

    id: str
    question: str
    statement: str
    definitions: tuple[tuple[str, str], ...] = ()  # each a term and its quote
    solved: bool = False


@dataclass(frozen=True)
class Pair:
    first: str  # the smaller id
    second: str
    similarity: float
    likeness: Likeness
    why: str = ""


@dataclass(frozen=True)
class Failure:
    source: str
    cause: str


@dataclass(frozen=True)
class Exchange:
    """A request to a model and, once it has come, the reply."""

    key: str
    role: str
    model: str
    source: str  # the input that it was made for
    input_tokens: int
    output_tokens: int = 0
    cost: float = 0  # dollars
    reply: dict[str, Any] | None = None


@dataclass
class Usage:
    """What a run asked of models."""

    requests: int = 0
    cached: int = 0  # answered without a request
    pending: int = 0  # waiting for a batch
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0  # dollars
