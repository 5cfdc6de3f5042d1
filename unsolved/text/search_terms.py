"""Cut texts and queries into the stems that a search compares.

A store's index holds these stems, so a change here needs a migration that empties it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from unsolved.text.words import STOP_WORDS

MOST_WORDS = 50  # of a query

# Letters that have no accent to drop, and the signs that people type for one another.
UNACCENTED = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
_SAME_SIGNS = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’‘ʼ", "'") | {"\xad": ""}
_QUOTATION_MARKS = re.compile("[“”„«»]|``|''")
_PHRASE_OR_WORD = re.compile(r'"([^"]+)"|([^\s"]+)')
# The accents of Erd\H{o}s, M{\"o}bius and Poincar\'e
_TEX_ACCENT = re.compile(r"""\{?\\(?:[`'^"~=.]\{?|[Hcuvrk][{ ])\\?([A-Za-z])\}*""")
_TEX_LAYOUT = re.compile(
    r"\\(?:(?:begin|end)\{\w+\*?\}|(?:math[a-z]+|text[a-z]*|operatorname|left|right|[Bb]igg?[lr]?"
    r"|[dt]?frac|q?quad|[lc]?dots?|emph|tag)(?![A-Za-z]))"
)
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_COMPOUND = re.compile(r"[^\W_]+(?:-+[^\W_]+)*")  # "non-abelian"
_AS_WRITTEN = re.compile(r"\\?(?:[^\W_]|[\u0300-\u036f\xad])+(?:['’]s\b)?")
_HYPHENATED = re.compile(r"\b\w+(?:[-‐‑–]\w+)+")
_BRITISH_OUR = re.compile(r"(?<=\w{3})our(?=$|s$|ed|ing|abl|abi|hood|ful|ly)")
_BRITISH_ISE = re.compile(
    r"(?<=\w\w(?:al|il|an|on|ar|er|or|im|om|et|at))is(?=e[drs]?s?$|ing$|a[tb])"
)
_PLURALS = {
    "bases": "basis",
    "formulae": "formula",
    "genera": "genus",
    "hypotheses": "hypothesis",
    "indices": "index",
    "automata": "automaton",
    "matrices": "matrix",
    "maxima": "maximum",
    "minima": "minimum",
    "polyhedra": "polyhedron",
    "radii": "radius",
    "simplices": "simplex",
    "spectra": "spectrum",
    "tori": "torus",
    "vertices": "vertex",
}


@dataclass(frozen=True)
class Term:
    """A word or a phrase of a query. A text has it if it has the stems of one spelling in a row."""

    text: str
    spellings: tuple[tuple[str, ...], ...]


def terms_in(query: str) -> list[Term]:
    """Leave out words such as "the", unless they are quoted or are all that there is."""
    query = _QUOTATION_MARKS.sub('"', _TEX_ACCENT.sub(r"\1", query))
    terms: dict[Term, bool] = {}
    for phrase, word in _PHRASE_OR_WORD.findall(query):
        compounds = _compounds(phrase or word)
        apart = tuple(stem(piece) for whole in compounds for piece in whole.split("-") if piece)
        joined = tuple(stem(whole.replace("-", "")) for whole in compounds)
        if apart:
            term = Term(phrase or word, tuple(dict.fromkeys([apart, joined])))
            terms[term] = word.lower().strip(",.;:?!") not in STOP_WORDS
    return [term for term, is_telling in terms.items() if is_telling] or list(terms)


def are_too_many(terms: Sequence[Term]) -> bool:
    return sum(len(term.spellings[0]) for term in terms) > MOST_WORDS


def stems_in(text: str) -> tuple[list[str], list[tuple[str, int]]]:
    """Return a text's stems in order; and its hyphenated words as one, each at its last part."""
    stems: list[str] = []
    joined = []
    for compound in _compounds(text):
        if "-" in compound:
            stems += [stem(piece) for piece in compound.split("-") if piece]
            joined.append((stem(compound.replace("-", "")), len(stems) - 1))
        else:
            stems.append(stem(compound))
    return stems, joined


def words_in(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each stem with where its word starts and ends. It is slower than `stems_in`."""
    for match in _AS_WRITTEN.finditer(text):
        yield from ((found, *match.span()) for found in stems_in(match[0])[0])


def places_of(terms: Sequence[Term], text: str) -> Iterator[tuple[int, int]]:
    """Yield where each use of some terms starts and ends."""
    spellings = {spelling for term in terms for spelling in term.spellings}
    words = list(words_in(text)) if spellings else []
    for at, (_, start, _) in enumerate(words):
        for spelling in spellings:
            if tuple(word[0] for word in words[at : at + len(spelling)]) == spelling:
                yield start, words[at + len(spelling) - 1][2]
    for match in _HYPHENATED.finditer(text) if spellings else ():
        if any((joined,) in spellings for joined, _ in stems_in(match[0])[1]):
            yield match.span()


def folded(text: str) -> str:
    """Drop case and accents, and make all hyphens alike."""
    text = _TEX_ACCENT.sub(r"\1", text) if "\\" in text else text
    if text.isascii():
        return text.lower()
    return "".join(map(_plain, unicodedata.normalize("NFKD", text).lower()))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Take a word that is folded already."""
    if len(word) < 3 or not word.isalpha():
        return word
    from snowballstemmer.english_stemmer import EnglishStemmer

    word = _BRITISH_ISE.sub("iz", _BRITISH_OUR.sub("or", _PLURALS.get(word, word)))
    return str(EnglishStemmer().stemWord(word))


def _compounds(text: str) -> list[str]:
    plain = folded(_TEX_LAYOUT.sub(" ", text))
    return _COMPOUND.findall(_POSSESSIVE.sub("", plain))


@cache
def _plain(character: str) -> str:
    name = unicodedata.name(character, "")
    if unicodedata.combining(character):
        return ""
    if name.startswith("GREEK SMALL LETTER"):  # as TeX names it
        return f" {name.split()[-1].lower().replace('lamda', 'lambda')} "
    return (UNACCENTED | _SAME_SIGNS).get(character, character)
