"""Build the query that scores, by BM25, the problems that have every term of a search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from unsolved.records import UsageError
from unsolved.text.search_terms import MOST_WORDS, Term, are_too_many

_SATURATION = 3.6  # BM25's k1 of 1.2, for a word of the question, whose weight is 3
_LENGTH_EFFECT = 0.75  # its b


def scores(terms: Sequence[Term], prefix: str) -> tuple[str, dict[str, Any]]:
    """Its rows are `number` and `score`. Its parameters' names start with `prefix`."""
    if are_too_many(terms):
        raise UsageError(f"a search by words takes at most {MOST_WORDS}; search by meaning instead")
    if not terms:
        return "SELECT 0 AS number, 0.0 AS score WHERE false", {}
    stems = dict.fromkeys(stem for term in terms for stems in term.spellings for stem in stems)
    names = {stem: f"{prefix}{at}" for at, stem in enumerate(stems)}
    tables = [f"term{at}" for at in range(len(terms))]
    uses = (
        f"{t} AS MATERIALIZED ({_uses(term, names)})" for t, term in zip(tables, terms, strict=True)
    )
    length = f"(1 - {_LENGTH_EFFECT} + {_LENGTH_EFFECT} * term0.length / usual)"
    parts = (
        f"""(SELECT ln((total + 1) / (n + 0.5)) FROM (SELECT count(*) AS n FROM {t}), sizes)
            * {t}.weight / ({t}.weight + {_SATURATION} * {length})"""
        for t in tables
    )
    query = f"""WITH sizes AS (SELECT count(*) AS total, avg(length) AS usual FROM indexed),
            {", ".join(uses)}
        SELECT number, {" + ".join(parts)} AS score
        FROM {_joined(tables)}, (SELECT usual FROM sizes)"""
    return query, {name: stem for stem, name in names.items()}


def _uses(term: Term, names: Mapping[str, str]) -> str:
    each = [_in_a_row([names[stem] for stem in stems]) for stems in term.spellings]
    if len(each) == 1:
        return each[0]
    # A hyphenated word is indexed in both of its spellings, and must count once.
    return f"""SELECT number, length, max(weight) AS weight FROM ({" UNION ALL ".join(each)})
        GROUP BY ALL"""


def _in_a_row(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"SELECT number, length, weight FROM words WHERE stem = ${names[0]}"
    tables = [f"(FROM words WHERE stem = ${name}) w{at}" for at, name in enumerate(names)]
    follow = (f"list_contains(w{at}.positions, start + {at})" for at in range(1, len(names)))
    times = f"len(list_filter(w0.positions, lambda start: {' AND '.join(follow)}))"
    return f"""FROM (SELECT number, w0.length, {times} * w0.weight / len(w0.positions) AS weight
        FROM {_joined(tables)}) WHERE weight > 0"""


def _joined(tables: Sequence[str]) -> str:
    return " ".join([tables[0], *(f"JOIN {table} USING (number)" for table in tables[1:])])
