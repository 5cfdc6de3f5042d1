"""Cut what a person points at out of a paper, and find it again in another version."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rapidfuzz import fuzz

from unsolved.agents.paper import Paper, Sentence
from unsolved.records import Input, Kind, Limits, UsageError
from unsolved.text.latex import mask

Ends = tuple[int, int, int, int]  # a block and an offset in its text, twice
Cut = tuple[Sentence, ...]  # one stretch for each block
Passage = dict[str, Any]  # as an edit stores it

LONGEST = 10_000  # characters that a person may select
_ALIKE = 75  # out of 100
_NEAR_A_STOP = 25  # characters by which a reworded quote's ends may miss its sentences'


def words(text: str) -> list[tuple[int, int]]:
    """Return where each word starts and ends. No formula is parted."""
    return [word.span() for word in re.finditer(r"\S+", mask(text))]


def cut(paper: Paper, ends: Ends, most: float = math.inf) -> Cut:
    """Return the whole words between two places; none if the paper has no such places."""
    first, start, last, end = ends
    if not 0 <= first <= last < len(paper.blocks):
        return ()
    stretches: list[Sentence] = []
    for index in range(first, last + 1):
        text = paper.blocks[index].text
        inside = [
            (a, b)
            for a, b in words(text)
            if (index, b) > (first, start) and (index, a) < (last, end)
        ]
        if inside:
            a, b = inside[0][0], inside[-1][1]
            stretches.append(Sentence(index, a, b, text[a:b]))
        if sum(len(stretch.text) for stretch in stretches) > most:
            raise UsageError(f"a passage may have at most {most:,} characters")
    return tuple(stretches)


def ends_of(stretches: Sequence[Sentence]) -> Ends:
    return stretches[0].block, stretches[0].start, stretches[-1].block, stretches[-1].end


def passage(paper: Paper, stretches: Sequence[Sentence], url: str) -> Passage:
    """`url` is the paper's."""
    span = paper.span(stretches)
    link = f"{url}#page={span.page}" if span.page else url
    return {"quote": paper.quote(stretches), "page": span.page, "link": link, "span": asdict(span)}


def located(paper: Paper, quote: str, ends: Ends | None = None) -> Cut:
    """Return a quote at its ends; or else where the paper has it, or the most like it."""
    there = cut(paper, ends) if ends else ()
    if (
        there
        and quote in paper.quote(there)
        and len(paper.quote(there)) < len(quote) + _NEAR_A_STOP
    ):
        return there
    text, starts = "", []
    for block in paper.blocks:  # spelled as a quote that crosses blocks is
        text += f"\n{block.label}{'.' * (block.kind is Kind.STATEMENT)} " if block.label else "\n"
        starts.append(len(text))
        text += block.text

    def place(offset: int) -> tuple[int, int]:
        index = max(bisect_right(starts, offset) - 1, 0)
        return index, offset - starts[index]

    if (at := text.find(quote)) >= 0:
        return cut(paper, (*place(at), *place(at + len(quote))))
    like = fuzz.partial_ratio_alignment(quote, text.ljust(len(quote)), score_cutoff=_ALIKE)
    if not like:
        return ()
    places = [
        (starts[s.block] + s.start, starts[s.block] + s.end)
        for index in range(place(like.dest_start)[0], place(like.dest_end)[0] + 2)
        if index < len(starts)
        for s in paper.sentences(index)
    ]
    start = _snapped(like.dest_start, [a for a, _ in places])
    end = _snapped(like.dest_end, [b for _, b in places])
    return cut(paper, (*place(start), *place(end)))


def sightings(
    given: Input, limits: Limits, url: str, quotes: Sequence[str]
) -> dict[str, Passage | None]:
    """Look for some quotes in a file. It runs in a worker."""
    from unsolved.reading import read_input  # the driver only names this function

    paper = Paper(read_input(given, limits))
    found = {quote: located(paper, quote) for quote in quotes}
    return {quote: passage(paper, at, url) if at else None for quote, at in found.items()}


def _snapped(offset: int, stops: Sequence[int]) -> int:
    near = (stop for stop in stops if abs(stop - offset) <= _NEAR_A_STOP)
    return min(near, key=lambda stop: abs(stop - offset), default=offset)
