"""Say how to rebuild a row's text from its paper, without giving that text away.

A quote is named by its place, length and hash. Any other text is pieces of those quotes, with the
few words that stand between them.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unsolved.records import BUILTIN
from unsolved.store.db.connection import Row

FOUND_QUOTES = ".quotes.jsonl"  # in a rehydrated copy, so that a stopped run can go on
_LONGEST = 1_000_000  # characters in a text, so that a recipe cannot fill the memory
_SHORTEST_PIECE = 6
_MOST_TRIES = 30  # places at which a piece may start
# The characters that a recipe may spell out: of a term, a snippet or a sentence on the status;
_FEW_WORDS = 120
_JOINS = 15, 0.1  # of a statement, so many and this share of its length;
_CITATIONS = 300  # and so many more where the built-in engine composed it.

Count = Annotated[int, Field(ge=0, le=_LONGEST)]
Piece = str | tuple[Count, Count, Count]  # words, or a quote's number with a start and an end


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Quote(BaseModel, frozen=True):
    sha256: str
    length: Count
    ends: tuple[Count, Count, Count, Count] | None = None  # a block and an offset, twice


class Text(BaseModel):
    sha256: str
    pieces: list[Piece] | None = None  # None where it is not made of the quotes


class Passage(BaseModel):
    term: Text
    page: int | None = None
    quote: Count


class Recipe(BaseModel):
    format: Literal[1]
    files: tuple[str, ...] = ()  # hashes of the paper's file, and of its TeX if both were read
    quotes: Annotated[list[Quote], Field(min_length=1)]  # the question first
    statement: Text
    status: Text
    context: list[Passage] = []
    evidence: dict[int, Text] = {}  # the paper's own snippets, by their places in `status_evidence`
    has_supplied_definitions: bool = False

    def quote(self, number: int, found: Mapping[str, str]) -> str | None:
        """`found` has texts by their hashes."""
        return found.get(self.quotes[number].sha256) if number < len(self.quotes) else None

    def text(self, wanted: Text, found: Mapping[str, str]) -> str | None:
        """Return a text only if it has the hash of the one that was withheld."""
        text = ""
        for piece in wanted.pieces or ():
            if isinstance(piece, str):
                text += piece
            else:
                text += (self.quote(piece[0], found) or "")[piece[1] : piece[2]]
            if len(text) > _LONGEST:
                return None
        return text if sha256(text) == wanted.sha256 else None


def paper_of(link: str | None) -> str:
    return (link or "").split("#")[0]


def recipe_for(revision: Row) -> Recipe:
    spans, context = json.loads(revision["spans"]), revision["context"]
    evidence, own = json.loads(revision["evidence"]), paper_of(revision["link"])
    cited = zip(evidence, spans["evidence"], strict=False)
    placed = [
        (revision["question"], spans["question"]),
        *zip((passage["quote"] for passage in context), spans["context"], strict=True),
        *((item["snippet"], span) for item, span in cited if span),
    ]
    texts, statement = [text for text, _ in placed], revision["statement"]
    # The built-in engine adds only labels and citations to its quotes.
    is_composed = revision["engine"] == BUILTIN and not revision["edited"]
    joins = _JOINS[0] + _JOINS[1] * len(statement) + _CITATIONS * is_composed
    return Recipe(
        format=1,
        files=revision["file_hashes"] or (),
        quotes=[Quote(sha256=sha256(t), length=len(t), ends=_ends(span)) for t, span in placed],
        statement=_text(statement, texts, joins),
        status=_text(revision["status_summary"], texts, _FEW_WORDS),
        context=[
            Passage(term=_text(p["term"], texts, _FEW_WORDS), page=p["page"], quote=number)
            for number, p in enumerate(context, start=1)
        ],
        evidence={
            at: _text(item["snippet"], texts, _FEW_WORDS)
            for at, item in enumerate(evidence)
            if paper_of(item["url"]) == own
        },
        has_supplied_definitions=bool(revision["supplied_definitions"]),
    )


def _ends(span: Row | None) -> tuple[int, int, int, int] | None:
    return (span["first_block"], span["start"], span["last_block"], span["end"]) if span else None


def _text(text: str, quotes: Sequence[str], most_spelled: float) -> Text:
    pieces: list[Piece] = []
    at = 0
    while at < len(text):
        if copied := _longest_copy(text[at:], quotes):
            pieces.append(copied)
            at += copied[2] - copied[1]
            continue
        if pieces and isinstance(pieces[-1], str):
            pieces[-1] += text[at]
        else:
            pieces.append(text[at])
        at += 1
    spelled = sum(len(piece) for piece in pieces if isinstance(piece, str))
    return Text(sha256=sha256(text), pieces=None if spelled > most_spelled else pieces)


def _longest_copy(text: str, quotes: Sequence[str]) -> tuple[int, int, int] | None:
    """Return the longest stretch of a quote that a text starts with."""
    best, most = None, _SHORTEST_PIECE - 1
    for number, quote in enumerate(quotes):
        start = 0
        for _ in range(_MOST_TRIES):
            # Only a longer match than the best so far is of interest.
            if most >= len(text) or (start := quote.find(text[: most + 1], start)) < 0:
                break
            most = len(commonprefix([text, quote[start:]]))  # noqa: RUF071
            best = number, start, start + most
    return best
