"""List the terms and symbols that a sentence leans on, and find where else a paper has them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from unsolved.agents.builtin.cues import hints
from unsolved.agents.builtin.refiner.formula_symbols import Symbol, symbols
from unsolved.agents.builtin.refiner.introductions import introductions
from unsolved.agents.paper import Paper, Sentence, keyword
from unsolved.records import Kind
from unsolved.text.latex import MATH
from unsolved.text.words import STOP_WORDS, WORD, stem

_LONGEST_TERM = 3  # words
_JOINTS = (" ", "-", "–", "’s ")
_CITATION = re.compile(r"\[[^\[\]¤]{1,60}\]")
# The text before "thin" in "is called thin", and after it in "thin if" or "thin set is a"
_NAMING = re.compile(
    r"\b(called|termed|known as|referred to as|said to (be|have|form)|defin\w+|call( \S+){0,4}"
    r"|^\W*by|dite?|appelée?) (an? |the )?[“‘\"¤-]*$",
    re.I,
)
_NAMING_HINTS = ("call", "termed", " as ", "said", "defin", "by", "dit", "appel")  # quick to find
_EXPLAINING = re.compile(
    r"[”’\"]?( \w+)?( ¤+| \([^)]*\))?( (of|for|on|in) (an? \w+( ¤+)?|¤+))?,? (if|iff|when|whenever"
    r"|provided|is (an?|the|one|defined)|means?|denotes|consists|refers|which is|that is|we mean"
    r"|\(?i\.e|\(an?)\b"
)


class Lean(NamedTuple):
    """One use of a term or a symbol."""

    sentence: Sentence
    start: int
    end: int
    key: str  # a term's stems; or a symbol's name and shape, after "$"
    family: str  # what its uses have in common: "$f" for both "f(n)" and "f_2"
    symbol: Symbol | None = None

    @property
    def shown(self) -> str:
        text = self.sentence.text[self.start : self.end]
        return f"${text}$" if self.symbol else text

    @property
    def before(self) -> str:
        return self.sentence.masked[: self.start]

    @property
    def after(self) -> str:
        return self.sentence.masked[self.end :]

    def overlaps(self, other: Lean) -> bool:
        is_over = self.start < other.end and other.start < self.end
        return is_over and self.sentence == other.sentence and not (self.symbol or other.symbol)


@lru_cache(maxsize=8192)
def leans_in(sentence: Sentence) -> tuple[Lean, ...]:
    return (*_terms(sentence), *_symbols(sentence))


def _terms(sentence: Sentence) -> Iterator[Lean]:
    prose = _CITATION.sub(lambda match: "|" * len(match[0]), sentence.masked)
    terms: list[tuple[int, str]] = []  # the starts and keys of those that end with the last word
    end = 0
    for word in WORD.finditer(prose):
        if word[0].lower() in STOP_WORDS:
            continue
        last, start = _key(word[0]), word.start()
        runs_on = terms[1 - _LONGEST_TERM :] if prose[end:start] in _JOINTS else ()
        terms, end = [(at, f"{key} {last}") for at, key in runs_on], word.end()
        terms.append((start, last))
        for at, key in terms:
            yield Lean(sentence, at, end, key, key)


@lru_cache(maxsize=50_000)
def _key(word: str) -> str:
    bare = word.removesuffix("s")
    return bare if len(bare) > 1 and bare.isupper() else stem(word)


def _symbols(sentence: Sentence) -> Iterator[Lean]:
    for match in MATH.finditer(sentence.text):
        opening = match.end() - len(match[0].lstrip("$"))
        for offset, symbol in symbols(match[0].strip("$")):
            shape = symbol.index[:1] + ("(" if symbol.called else "")
            key, start = f"${symbol.name.replace(' ', ':')}{shape}", opening + offset
            yield Lean(sentence, start, start + len(symbol.shown), key, _family(symbol), symbol)


def _family(symbol: Symbol) -> str:
    is_operator = symbol.is_word and symbol.name.isalpha()  # its name may stand in prose too
    return _key(symbol.name) if is_operator else f"${symbol.name}"


class Concordance:
    """Every use of a term or symbol in the parts of a paper that may be quoted for a definition."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        # Every problem asks these of the same uses.
        self.sign, self.emphasis = cache(self._sign), cache(self._emphasis)
        self.is_formal = cache(partial(is_definition, paper))
        self._defining: dict[str, list[Lean]] = {}
        self._first_signs: dict[str, float] = {}

    def uses(self, lean: Lean) -> list[Lean]:
        return self._uses.get(lean.family, [])

    def defining(self, lean: Lean) -> list[Lean]:
        """Return the uses that have any sign of being a definition."""
        if lean.family not in self._defining:
            self._defining[lean.family] = [use for use in self.uses(lean) if self.sign(use) >= 1.5]
        return self._defining[lean.family]

    def early_sign(self, lean: Lean) -> float:
        """Return the strongest sign among its first few definitions."""
        if lean.family not in self._first_signs:
            signs = map(self.sign, self.defining(lean)[:8])
            self._first_signs[lean.family] = max(signs, default=0)
        return self._first_signs[lean.family]

    def _sign(self, use: Lean) -> float:
        """Add up the signs, from 0 to about 6, that a use is a definition."""
        if use.symbol:
            sign = introductions(use.sentence).get(use.symbol, 0)
        else:
            sign = self.emphasis(use) + 1.5 * is_named(use) + is_explained(use)
        return sign + 0.5 * self.is_formal(use.sentence.block)

    def _emphasis(self, use: Lean) -> float:
        """Return 2 for a term that is set apart, and 1 for a part of one."""
        start, end = use.sentence.start + use.start, use.sentence.start + use.end
        block = self.paper.blocks[use.sentence.block]
        for first, last in block.content.emphasis:
            if first < end and start < last and last - first < 0.6 * len(use.sentence.text):
                others = len(WORD.findall(MATH.sub("", block.text[first:last])))
                return 2 if others <= len(use.key.split()) else 1 if others < 7 else 0
        is_quoted = use.before[-1:] in '“‘"' and use.after.lstrip(".,")[:1] in '”’"'
        is_bracketed = use.key.isupper() and re.search(r"(\(|, or )(an? )?$", use.before[-9:])
        return 2 if use.start and (is_quoted or is_bracketed) else 0

    def __iter__(self) -> Iterator[Lean]:
        return (use for uses in self._uses.values() for use in uses)

    @cached_property
    def _uses(self) -> dict[str, list[Lean]]:
        uses = defaultdict(list)
        for index, block in enumerate(self.paper.blocks):
            if block.kind in _QUOTABLE and keyword(block) != "proof":
                for sentence in self.paper.sentences(index):
                    for lean in leans_in(sentence):
                        uses[lean.family].append(lean)
        return uses


_QUOTABLE = (Kind.PARAGRAPH, Kind.STATEMENT, Kind.ITEM, Kind.ABSTRACT)


@lru_cache(maxsize=8192)
def is_named(use: Lean) -> bool:
    before = use.before[-70:]
    return hints(before, _NAMING_HINTS) and bool(_NAMING.search(before))


@lru_cache(maxsize=8192)
def is_explained(use: Lean) -> bool:
    return bool(_EXPLAINING.match(use.after))


def is_definition(paper: Paper, index: int) -> bool:
    return keyword(paper.blocks[index]).startswith(("defin", "défin", "notation", "convention"))
