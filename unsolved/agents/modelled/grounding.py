"""Checks in code that a model's statement keeps the question, and adds nothing of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from rapidfuzz import fuzz

from unsolved.agents.checks import latex_faults
from unsolved.agents.paper import MATH
from unsolved.agents.wording import spelled
from unsolved.agents.words import WORD, stem, stems

_LABEL = (
    r"\b(?:Theorem|Lemma|Proposition|Corollary|Conjecture|Question|Problem|Definition|Remark|Example"
    r"|Section|Chapter|Figure|Fig\.|Table|Appendix|[Ee]quation|Eq\.)s? ?\(?[A-Z]?\.?\d+(?:\.\d+)*"
)
_CITATION = r"\[[^\[\]]*\d[^\[\]]*\]"
_POINTS_AT_SOURCE = re.compile(
    rf"{_LABEL}|(?<![\w)])\[\w*\d+\w?(?:, ?[A-Z][^\]]*)?\]|\\(?:eq)?ref\b|\\cite\b"
    r"|(?i:\b(?:this|the|our) (?:present )?(?:paper|article|document|manuscript|authors?)\b"
    r"|\b(?:previous|preceding|next) (?:section|page|chapter)|\bour (?:results?|methods?|proofs?))"
)
_NOT_CONTENT = re.compile(
    rf"{_LABEL}(?:(?:,| and|[–-]) ?\d+(?:\.\d+)*)*|{_CITATION}|\(\d+(?:\.\d+)*[a-z]?\)"
    r"|(?m:^\W*\d+[.)])|\b(?:1[89]|20)\d\d\b|§ ?[\d.]+|\bpp?\. ?\d+"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WORDS = dict(enumerate("zero one two three four five six seven eight nine ten".split()))  # noqa: SIM905
_RELATION = re.compile(r"[=<>]|\\(?:leq|geq|neq|subset|equiv)")
_FRAMING = set(
    stems(
        "let define denote call say said write suppose assume determine whether true"
        " following problem question conjecture prove disprove every each exist such given where"
        " seem reasonable guess interesting would natural believe know open remain"
        " consider mean hold does these those also both only can when here namely them they"
    )
)
_KEPT_SHARE = 0.35  # of the question's words
_NEW_SHARE = 0.5  # of the statement's words that the passages do not have
_COPIED = 85  # out of 100


def faults(
    statement: str, question: str, sources: str, exact: bool, whole: Callable[[], str] = str
) -> list[str]:
    """`sources` is all that the model was shown. Without `exact`, its formulas may be misread."""
    found = [
        *(f"its LaTeX is not well formed: {fault}" for fault in latex_faults(statement)),
        *_pointers(statement),
        *(_formulas_and_numbers(statement, question, sources, whole) if exact else ()),
        *_words(statement, question, sources),
    ]
    return list(dict.fromkeys(found))[:8]


def _pointers(statement: str) -> Iterator[str]:
    prose = MATH.sub("¤", statement)
    for match in _POINTS_AT_SOURCE.finditer(prose):
        yield f"it points at the document: “{match[0]}”"
    for number in re.findall(r"(?<![\w¤])\((\d+\.\d+)\)", prose):
        if rf"\tag{{{number}}}" not in statement:
            yield f"it points at the document: “({number})”"


def _formulas_and_numbers(
    statement: str, question: str, sources: str, whole: Callable[[], str]
) -> Iterator[str]:
    written, known = _squeezed(statement), _squeezed(sources)
    for match in MATH.finditer(_without_citations(question)):
        parts = re.split(r"\\q?quad|\\text\{[^}]*\}|\\\\|,(?![^()]*\)|[^{}]*\})", match[0])
        # A lone letter may be a name that is never used, and "(*)" is a label.
        telling = (p for p in map(_squeezed, parts) if not re.fullmatch(r"\\?[a-zA-Z]|\(\W+\)", p))
        if not all(part in written for part in telling):
            yield f"the question's formula {match[0][:80]} is missing or changed"
    for match in MATH.finditer(statement):
        formula = _squeezed(match[0])
        asserts = len(formula) > 15 and _RELATION.search(formula)
        if (
            asserts
            and fuzz.partial_ratio(formula, known) < _COPIED
            and formula not in _squeezed(whole())
        ):
            yield f"the formula {match[0][:80]} is not in the document"
    for number in _NUMBER.findall(_NOT_CONTENT.sub("", MATH.sub("", question))):
        if not _has(statement, number):
            yield f"the question's number {number} is missing"
    for number in _NUMBER.findall(re.sub(r"\(\d\)|\\tag\{.*?\}|(?m:^\d\.)", "", statement)):
        if number not in ("0", "1", "2") and not _has(re.sub(r"(?m)^\[\d+\]", "", sources), number):
            yield f"the number {number} is not in the document"


def _words(statement: str, question: str, sources: str) -> Iterator[str]:
    asked, written, known = (
        set(stems(re.sub(_CITATION, "", MATH.sub(" ", text)))) - _FRAMING
        for text in (question, statement, sources)
    )
    is_english = re.search(r"\b(the|of|is|that)\b", sources) and not re.search(
        r"\b(est|une|und|ist|que)\b", MATH.sub("", question)
    )
    if not statement.strip():
        yield "it is empty"
    elif is_english and len(asked) > 3 and len(asked & written) < _KEPT_SHARE * len(asked):
        yield f"it keeps too little of the question's wording: {_some(question, asked - written)}"
    elif is_english and len(written - known) > max(4, _NEW_SHARE * len(written)):
        yield f"too many of its words are not the document's: {_some(statement, written - known)}"


def _some(text: str, wanted: set[str]) -> str:
    words = dict.fromkeys(WORD.findall(MATH.sub(" ", text)))
    return ", ".join([word for word in words if stem(word) in wanted][:8])


def _has(text: str, number: str) -> bool:
    word = _WORDS.get(int(number)) if number.isdigit() and len(number) < 3 else None
    return number in _NUMBER.findall(text) or bool(word and re.search(rf"\b{word}\b", text, re.I))


def _without_citations(text: str) -> str:
    return re.sub(r"(?<= )\[\$\\mathrm[^\]]*\]", "", text)


def _squeezed(text: str) -> str:
    """Leave a mark after each number, so that 10 is not found in 100."""
    return re.sub(r"\d+", r"#\g<0>#", spelled(text)).replace(" ", "")
