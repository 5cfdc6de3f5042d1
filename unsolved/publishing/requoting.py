"""Find quotes in a paper by their places and hashes. It runs in a worker."""

from __future__ import annotations

import re
from collections.abc import Collection

from unsolved.agents.paper import Paper, Sentence
from unsolved.publishing.recipes import Quote, sha256
from unsolved.records import Input, Limits

_WORD_START = re.compile(r"(?<!\S)\S")


def quotes_in(given: Input, limits: Limits, wanted: Collection[Quote]) -> list[str]:
    """Return those of some quotes that a paper has, to the letter."""
    from unsolved.reading import read_input

    paper = Paper(read_input(given, limits))
    at_ends = {quote: _at_its_ends(paper, quote) for quote in wanted}
    found = [text for quote, text in at_ends.items() if sha256(text) == quote.sha256]
    moved = [quote for quote, text in at_ends.items() if sha256(text) != quote.sha256]
    return found + (_anywhere(paper, moved) if moved else [])


def _at_its_ends(paper: Paper, quote: Quote) -> str:
    if not quote.ends or not quote.ends[0] <= quote.ends[2] < len(paper.blocks):
        return ""
    first, start, last, end = quote.ends
    return paper.quote([Sentence(first, start, start, ""), Sentence(last, end, end, "")])


def _anywhere(paper: Paper, quotes: Collection[Quote]) -> list[str]:
    """Try every word as a start, since another release may number a paper's blocks otherwise."""
    last = len(paper.blocks) - 1
    whole = paper.quote([Sentence(0, 0, 0, ""), Sentence(last, 0, len(paper.blocks[-1].text), "")])
    whole = "\n".join([whole, *(block.note for block in paper.blocks if block.note)])  # "Solved"
    starts = [word.start() for word in _WORD_START.finditer(whole)]
    found = []
    for quote in quotes:
        texts = (whole[start : start + quote.length] for start in starts)
        found.append(next((text for text in texts if sha256(text) == quote.sha256), None))
    return [text for text in found if text]
