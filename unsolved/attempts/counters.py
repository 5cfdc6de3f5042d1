"""Count the phrases of ResearchMath-14K's three counters (arXiv 2605.28003, appendix C.1)."""

from __future__ import annotations

import re

from unsolved.records import Range

_LISTS = {
    "abandon": """lack of progress, given the time, time constraints, too complex,
        not practical manually, i'm stuck, i am stuck, dead end, can't solve, cannot solve,
        without progress, hazard a guess, educated guess""",
    "cite": """paper, book, article, textbook, monograph, survey, journal, proceedings, publication,
        arxiv, doi, wikipedia, mathworld, oeis, stackexchange, aops, art of problem solving,
        website, webpage, online source""",
    "assume": """it can be shown, one can show, it is easy to see, clearly, obviously, intuitively,
        by symmetry, must be, should be, known result, standard result, i remember,
        similar problem online, look it up mentally, the problem implies, strongly suggests,
        well-known, it is known, i recall""",
}
PHRASES = {name: re.split(r",\s+", listed) for name, listed in _LISTS.items()}
_WHOLE = {
    name: re.compile(
        rf"\b(?:{'|'.join(phrases)})\b".replace(" ", r"\s+").replace("'", "['’]"), re.I
    )
    for name, phrases in PHRASES.items()
}


def substrings(text: str) -> dict[str, int]:
    """Count as the paper does, so that "doing" has a "doi" and "textbook" counts twice."""
    lower = text.lower().replace("’", "'")
    return {name: sum(map(lower.count, phrases)) for name, phrases in PHRASES.items()}


def whole_words(text: str) -> dict[str, list[Range]]:
    return {name: [hit.span() for hit in whole.finditer(text)] for name, whole in _WHOLE.items()}
