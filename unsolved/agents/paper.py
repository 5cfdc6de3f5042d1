"""A Document as the agents read it: in sentences and sections, with quotes cut by code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from unsolved.agents.index import Index
from unsolved.records import Block, Document, Kind, Region, Span
from unsolved.text.latex import FORMULA, mask, opening
from unsolved.text.words import phrases

_BREAK = re.compile(r"(?:[.?!]¤*[)\]”\"’]*)\s+(?=[(\[“\"‘]?[A-ZÀ-Þ¤])|\n")  # ".) Then"
# "w.r.t."
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-ZÀ-Þ]|Sz|e\.g|i\.e|cf|resp|al|vs|viz|Prof|Dr|No|Fig|Eqs?|Thm|Prop|Sec|Ch|Def|Conj"
    r"|Cor|Lem|Refs?|pp?|a\.e|a\.s|i\.i\.d|w\.r\.t|s\.t|St|Jr|[Vv]ol)|\. \. )\.$"
)
# "Some open questions"
PROBLEM_TITLE = phrases(
    r"(open|unsolved|unresolved|research|further|some|related|remaining|new|solved)"
    r" (\w+ )?(problem|question|conjecture)s?",
    r"^\W*(the )?(problem|question|conjecture)s",
    r"(and|of|,|my|our|\w+['’]s) (problem|question|conjecture)s|(problem|question)s (and"
    r"|from|posed)",
    r"^(\S+ ){0,3}conjectures",
    r"problem (session|list)s?|(questions?|problèmes?) ouverte?s?",
)
_FEWEST_IN_COLLECTION = 15  # questions
TEXT_KINDS = (Kind.PARAGRAPH, Kind.STATEMENT, Kind.ITEM, Kind.ABSTRACT, Kind.FOOTNOTE)
_BODY_KINDS = (Kind.PARAGRAPH, Kind.STATEMENT, Kind.ITEM)
_FINAL_STOP = re.compile(r"[.?!][)\]”\"’]*$")  # ".)"
_ONLY_AN_ITEM_LABEL = re.compile(r"(^|\n)\W*\w{1,3}\.$")  # "ii."


class _Stretch(NamedTuple):
    block: int
    start: int
    end: int
    text: str


class Sentence(_Stretch):
    """A tuple, since the Refiner would else spend a tenth of its time comparing and hashing."""

    @cached_property
    def masked(self) -> str:
        return mask(self.text)

    @cached_property
    def words(self) -> str:
        """Return the prose, with one mark for each formula."""
        return re.sub(f"{FORMULA}+", FORMULA, self.masked)


def keyword(block: Block) -> str:
    """Return what a statement is, in lower case: "conjecture" for "Main Conjecture 2"."""
    if block.kind is not Kind.STATEMENT:
        return ""
    return _keyword_in(block.label or "")


@lru_cache(maxsize=4096)
def _keyword_in(label: str) -> str:
    words = re.findall(r"[^\W\d]{4,}", label.lower())
    return next((word for word in reversed(words) if not word.startswith("ouvert")), "")


class Paper:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.blocks = document.blocks
        self.index = Index(self.blocks)
        self.title = document.metadata.title or ""
        self._sentences: dict[int, list[Sentence]] = {}
        self.headings: list[tuple[int, ...]] = []  # over each block, outermost first
        path: list[int] = []
        for index, block in enumerate(self.blocks):
            if block.kind is Kind.HEADING:
                path = [h for h in path if self.blocks[h].level < block.level] + [index]
            self.headings.append(() if block.kind is Kind.FOOTNOTE else tuple(path))

    def sentences(self, index: int) -> list[Sentence]:
        if index not in self._sentences:
            self._sentences[index] = list(_split(index, self.blocks[index].text))
        return self._sentences[index]

    def text(self) -> str:
        """Return it all. For a PDF that rebuilds every formula, which is slow the first time."""
        return "\n".join(block.text for block in self.blocks)

    def search(self, pattern: re.Pattern[str]) -> Iterator[Sentence]:
        """Yield the sentences of every block whose words match a pattern."""
        return self.where(pattern.search)

    def where(self, test: Callable[[str], object]) -> Iterator[Sentence]:
        """Yield the sentences of the blocks whose rough text passes; no others are typeset."""
        for index, block in enumerate(self.blocks):
            if block.kind in TEXT_KINDS and test(block.plain):
                yield from self.sentences(index)

    def titles(self, index: int) -> list[str]:
        """Return the titles of the sections that a block is in, innermost first."""
        return [self.blocks[heading].plain for heading in reversed(self.headings[index])]

    @cached_property
    def is_collection(self) -> bool:
        """Tell whether the whole document is a list of problems."""
        opening = [block.plain for block in self.blocks[:1] if block.kind is Kind.HEADING]
        posed = [b for b in self.blocks if b.kind in (Kind.ITEM, Kind.STATEMENT) and "?" in b.plain]
        crowded = len(posed) >= max(_FEWEST_IN_COLLECTION, len(self.blocks) / 5)
        return crowded or any(PROBLEM_TITLE.search(text) for text in (self.title, *opening))

    @cached_property
    def front(self) -> list[Sentence]:
        """Return the title, where it is a block, and the abstract."""
        titled = [0] if self.blocks and self.blocks[0].kind is Kind.HEADING else []
        abstract = [i for i, block in enumerate(self.blocks) if block.kind is Kind.ABSTRACT][:2]
        return [sentence for index in (*titled, *abstract) for sentence in self.sentences(index)]

    def first_block_with(self, words: str) -> int:
        """Return where the body, past the abstract, first has some words."""
        body = ((i, b) for i, b in enumerate(self.blocks) if b.kind in _BODY_KINDS)
        return next((index for index, block in body if words in block.plain), len(self.blocks))

    def carries_over(self, source: int, target: int) -> bool:
        """Tell whether what one block defines still holds in another.

        In a collection each problem has its own words, apart from those of a preface.
        """
        if not self.is_collection:
            return True
        if self.blocks[source].kind is Kind.FOOTNOTE:
            here, there = ({r.page for r in self.blocks[at].regions} for at in (source, target))
            return not here.isdisjoint(there)
        in_section = self.headings[source] == self.headings[target] and abs(target - source) < 30
        own_problem = self.blocks[source].kind is Kind.ITEM
        return (in_section and not own_problem) or source < self._first_question

    @cached_property
    def _first_question(self) -> int:
        posed = (
            i for i, b in enumerate(self.blocks) if "?" in b.plain or keyword(b) == "conjecture"
        )
        return next(posed, 0)

    def opens_section(self, sentence: Sentence, within: int) -> bool:
        """Tell whether a sentence stands in the first few blocks under a heading."""
        headings = self.headings[sentence.block]
        return bool(headings) and sentence.block - headings[-1] <= within

    def before(self, sentence: Sentence, blocks: int = 2) -> list[Sentence]:
        """Return the sentences that lead up to one within its section, nearest first."""
        found = [s for s in self.sentences(sentence.block) if s < sentence]
        for index in range(sentence.block - 1, max(sentence.block - blocks, 0) - 1, -1):
            if self.blocks[index].kind not in TEXT_KINDS:
                break
            found = self.sentences(index) + found
        return found[::-1]

    def after(self, sentence: Sentence, blocks: int = 2) -> list[Sentence]:
        found = [s for s in self.sentences(sentence.block) if s > sentence]
        for index in range(sentence.block + 1, min(sentence.block + blocks + 1, len(self.blocks))):
            if self.blocks[index].kind not in (Kind.PARAGRAPH, Kind.STATEMENT, Kind.ITEM):
                break
            found += self.sentences(index)
        return found

    def span(self, sentences: Sequence[Sentence]) -> Span:
        first, last = sentences[0], sentences[-1]
        regions = [
            region
            for index, start, end in self._stretches(first, last)
            for region in _regions(self.blocks[index], start, end)
        ]
        file_hash = self.document.file_hash
        return Span(file_hash, first.block, first.start, last.block, last.end, tuple(regions))

    def quote(self, sentences: Sequence[Sentence]) -> str:
        """Cut out the text from the first sentence to the last."""
        parts = []
        for index, start, end in self._stretches(sentences[0], sentences[-1]):
            block = self.blocks[index]
            label = block.label if index != sentences[0].block else None
            stop = "." if block.kind is Kind.STATEMENT else ""
            parts.append((f"{label}{stop} " if label else "") + block.text[start:end])
        return "\n".join(parts)

    def is_garbled(self, sentence: Sentence) -> bool:
        garbled = self.blocks[sentence.block].content.garbled
        return any(start < sentence.end and end > sentence.start for start, end in garbled)

    def garbled_in(self, sentences: Iterable[Sentence]) -> tuple[str, ...]:
        """Name the first place among some sentences at which maths was lost, if there is one."""
        lost = next(filter(self.is_garbled, sentences), None)
        return (f"in “{opening(lost.text, 60)}”",) if lost else ()

    def _stretches(self, first: Sentence, last: Sentence) -> Iterator[tuple[int, int, int]]:
        for index in range(first.block, last.block + 1):
            end = last.end if index == last.block else len(self.blocks[index].text)
            yield index, first.start if index == first.block else 0, end


def reading_doubts(document: Document, sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield the reader's reasons to think that some sentences are not what the paper prints."""
    for sentence in sentences:
        for unsure in document.blocks[sentence.block].content.unsure:
            if unsure.start < sentence.end and unsure.end > sentence.start:
                yield unsure.why


def _regions(block: Block, start: int, end: int) -> list[Region]:
    regions = block.content.regions
    first = max((r.offset for r in regions if r.offset <= start), default=0)
    return [region for region in regions if first <= region.offset < max(end, 1)]


def _split(index: int, text: str) -> Iterator[Sentence]:
    masked, start = mask(text), 0
    for match in _BREAK.finditer(masked):
        end = match.start() + len(match[0].rstrip())
        before = masked[start:end]
        if "\n" in match[0]:
            # A list's items, and a display's closing words, belong to the sentence they are in.
            if not _FINAL_STOP.search(before):
                continue
        elif (
            _ABBREVIATION.search(before[-12:])
            or _ONLY_AN_ITEM_LABEL.search(before)
            or (0 < len(before) - before.rfind("(") < 90 and before.count("(") > before.count(")"))
        ):
            continue
        yield Sentence(index, start, end, text[start:end])
        start = match.end()
    if text[start:].strip():
        yield Sentence(index, start, len(text), text[start:])
