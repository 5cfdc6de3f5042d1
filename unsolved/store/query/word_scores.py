"""Build the query that scores, by BM25, the problems that have every term of a search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from unsolved.text.search_terms import Term

_SATURATION = 3.6  # BM25's k1 of 1.2, for a word of the question, whose weight is 3
_LENGTH_EFFECT = 0.75  # its b


def scores(terms: Sequence[Term], prefix: str) -> tuple[str, dict[str, Any]]:
    """Its rows are `number` and `score`. Its parameters' names start with `prefix`."""
    names: dict[str, str] = {}

    def uses(stems: tuple[str, ...]) -> str:
        each = " UNION ALL ".join(
            f"""SELECT number, position - {at} AS start, {at} AS part, weight, length FROM words
            WHERE stem = ${names.setdefault(stem, f"{prefix}{len(names)}")}"""
            for at, stem in enumerate(stems)
        )
        if len(stems) == 1:
            return f"SELECT number, weight, length FROM ({each})"
        return f"""SELECT number, weight, length FROM ({each})
            GROUP BY number, start, weight, length
            HAVING bit_or(1::BIGINT << part) = {2 ** len(stems) - 1}"""

    def scored(term: Term) -> str:
        # A hyphenated word is indexed in both of its spellings, and must count once.
        counts = " UNION ALL ".join(
            f"SELECT number, length, sum(weight) AS uses FROM ({uses(stems)}) GROUP BY ALL"
            for stems in term.spellings
        )
        if len(term.spellings) > 1:
            counts = f"SELECT number, length, max(uses) AS uses FROM ({counts}) GROUP BY ALL"
        return f"""SELECT number, ln((total + 1) / (count(*) OVER () + 0.5)) * uses / (uses
            + {_SATURATION} * (1 - {_LENGTH_EFFECT} + {_LENGTH_EFFECT} * length / usual)) AS score
            FROM ({counts}), sizes"""

    if not terms:
        return "SELECT 0 AS number, 0.0 AS score WHERE false", {}
    query = f"""WITH sizes AS (SELECT count(*) AS total, avg(length) AS usual FROM indexed)
        SELECT number, round(sum(score), 9) AS score
        FROM ({" UNION ALL ".join(map(scored, terms))})
        GROUP BY number HAVING count(*) = {len(terms)}"""
    return query, {name: stem for stem, name in names.items()}
