"""Typeset a text with some of it marked: a search's words, or what it leaves unexplained."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup

from unsolved.publishing.typeset import formula_spans, paragraphs, typeset
from unsolved.text.latex import MATH
from unsolved.text.search_terms import Term, places_of
from unsolved.text.tokens import tokens

Stretch = tuple[int, int, Markup]  # with its mark's attributes

_PLAIN = str.maketrans("‐‑‒–—−’", "------'")
_FORMULA_TOKEN = re.compile(r"\\[a-zA-Z]+|\S")


def with_words(text: str | None, terms: Sequence[Term]) -> Markup:
    return _marked(text or "", lambda part: _words(part, terms))


def has_all(text: str, terms: Sequence[Term]) -> bool:
    return all(any(places_of([term], text)) for term in terms)


def with_gaps(statement: str, gaps: Sequence[str]) -> Markup:
    """A symbol within formulas marks the whole of the first of them in each paragraph."""

    def places(text: str) -> Iterator[Stretch]:
        for gap in gaps:
            attributes = Markup(' class="gap" data-term="{0}" title="Unexplained: {0}"').format(gap)
            found = list(_term(text, gap)) or list(_formulas_with(text, gap))[:1]
            yield from ((start, end, attributes) for start, end in found)

    return paragraphs(statement, lambda part: _marked(part, places))


def _words(text: str, terms: Sequence[Term]) -> Iterator[Stretch]:
    return ((start, end, Markup()) for start, end in places_of(terms, text))


def _term(text: str, term: str) -> Iterator[tuple[int, int]]:
    """Find a term in the prose, or a symbol that is a formula by itself."""
    formulas = formula_spans(text)
    if MATH.fullmatch(term) or not re.search(r"(?<![\\\w])[^\W\d_]{2}", term):
        yield from ((a, b) for a, b in formulas if _symbols(text[a:b]) == _symbols(term))
    if not MATH.fullmatch(term):
        for match in re.finditer(rf"(?<!\w){re.escape(_folded(term))}(e?s)?(?!\w)", _folded(text)):
            if not any(a < match.start() < b for a, b in formulas):
                yield match.span()


def _formulas_with(text: str, term: str) -> Iterator[tuple[int, int]]:
    symbols = _symbols(term)
    return ((a, b) for a, b in formula_spans(text) if symbols and symbols in _symbols(text[a:b]))


def _symbols(formula: str) -> str:
    parts = (part for token in tokens(formula) for part in _FORMULA_TOKEN.findall(token))
    return "".join(f" {part} " for part in parts if part not in "{}$")


def _folded(text: str) -> str:
    """Drop case and accents, a character for a character, so that offsets hold."""
    return "".join(unicodedata.normalize("NFD", c)[0].lower()[0] for c in text).translate(_PLAIN)


def _marked(text: str, places: Callable[[str], Iterator[Stretch]]) -> Markup:
    formulas, pieces, done = formula_spans(text), [], 0
    for start, end, attributes in sorted(places(text), key=lambda s: (s[0], -s[1])):
        start = max(next((a for a, b in formulas if a < start < b), start), done)
        end = next((b for a, b in formulas if a < end < b), end)
        if start < end:
            mark = Markup("<mark{}>{}</mark>").format(attributes, typeset(text[start:end]))
            pieces += [typeset(text[done:start]), mark]
            done = end
    return Markup().join([*pieces, typeset(text[done:])])
