"""Say which values of a filter match no problem at all, and what was perhaps meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from unsolved.store.db.connection import Connection, rows
from unsolved.store.query import filters, names, word_index
from unsolved.store.query.filters import LICENSE, Filter
from unsolved.text.search_terms import are_too_many, folded, terms_in, words_in

_MOST_NEAR = 5
_LEAST_LIKENESS = 66  # of 100
_MOST_CHECKED = 100  # values of one part
_WORKS = "FROM works WHERE id IN (SELECT work_id FROM problems JOIN states ON id = problem_id)"
# What each part's values are called, and those that the store has.
_PARTS = {
    "subjects": (
        "the subject",
        f"""SELECT unnest([area, field, tag]) FROM (SELECT DISTINCT area, field, tag
            FROM revisions JOIN states s USING (problem_id) WHERE number = revision)
        UNION SELECT unnest(list_concat(categories, msc)) {_WORKS}""",
    ),
    "authors": ("the author", f"SELECT unnest(authors) {_WORKS}"),
    "paper": ("the paper", f"SELECT unnest([title, arxiv_id, doi]) {_WORKS}"),
    "licenses": ("the licence", f"SELECT {LICENSE.format('license')} {_WORKS}"),
    "ids": ("the id", "SELECT problem_id FROM states"),
}


def warnings_for(connection: Connection, wanted: Filter) -> list[str]:
    given = filters.parts(wanted)
    found = [
        _miss(connection, part, value)
        for part in _PARTS
        for value in _unmatched(connection, part, given.get(part, []))
    ]
    return found + unknown_words(connection, wanted.search or "")


def unknown_words(connection: Connection, query: str) -> list[str]:
    if names.may_be_an_id(query) and rows(connection, *filters.with_id(query)):
        return []
    found, terms = [], terms_in(query)
    for term in [] if are_too_many(terms) else terms:
        missing = [
            next((stem for stem in stems if not _is_indexed(connection, stem)), None)
            for stems in term.spellings
        ]
        if missing[0] and all(missing):
            near = _near_words(connection, missing[0])
            found.append(_warning(f"no problem has the word {term.text!r}", near))
    return found


def _unmatched(connection: Connection, part: str, values: str | list[str]) -> Iterator[str]:
    for value in [values] if isinstance(values, str) else values[:_MOST_CHECKED]:
        alone: dict[str, Any] = {part: value}
        chosen, parameters = filters.problems(Filter(**alone))
        if not rows(connection, f"SELECT 1 FROM ({chosen}) LIMIT 1", parameters):
            yield value


def _miss(connection: Connection, part: str, value: str) -> str:
    noun, known = _PARTS[part]
    miss = f"no problem has {noun} {value!r}"
    pieces = [piece.strip() for piece in value.split(",") if piece.strip()][:_MOST_CHECKED]
    is_list = part != "paper" and len(pieces) > 1
    if is_list and len(list(_unmatched(connection, part, pieces))) < len(pieces):
        return f"{miss}; for several, repeat the option"
    return _warning(miss, _near(value, _values(connection, known)))


def _values(connection: Connection, query: str) -> list[str]:
    distinct = f"SELECT DISTINCT name FROM ({query}) t(name) WHERE name NOTNULL ORDER BY name"
    return [row["name"] for row in rows(connection, distinct)]


def _is_indexed(connection: Connection, stem: str) -> bool:
    return bool(rows(connection, "SELECT 1 FROM words WHERE stem = ? LIMIT 1", stem))


def _near(value: str, known: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    def likeness(wanted: str, other: str, **_: object) -> float:
        """Compare with the whole, and with each run of as many words."""
        words, count = re.split(r"[\s,]+", other), len(wanted.split())
        runs = (" ".join(words[at : at + count]) for at in range(len(words)))
        return max(fuzz.ratio(wanted, text) for text in (other, other[: len(wanted)], *runs))

    likely = process.extract(value, known, scorer=fuzz.WRatio, processor=folded, limit=200)
    scored = sorted((-likeness(folded(value), folded(name)), name) for name, *_ in likely)
    return [name for score, name in scored if -score >= _LEAST_LIKENESS][:_MOST_NEAR]


def _near_words(connection: Connection, stem: str) -> list[str]:
    """Return words as some problem spells them, since a stem may be no word."""
    query = """SELECT stem, problem_id FROM (
            SELECT stem, min(number) AS number, count(*) AS uses FROM words
            WHERE stem >= $1 AND stem < $1 || chr(1114111) GROUP BY stem)
        JOIN indexed USING (number) WHERE damerau_levenshtein(stem, $2) <= $3
        ORDER BY damerau_levenshtein(stem, $2), uses DESC, stem LIMIT 3"""
    near = rows(connection, query, stem[0], stem, len(stem) // 4)
    spelled = {
        found: row[part][start:end].lstrip("\\")
        for row in word_index.texts(connection, [row["problem_id"] for row in near])
        for part in word_index.WEIGHTS
        for found, start, end in words_in(row[part] or "")
    }
    return [str(spelled.get(row["stem"], row["stem"])) for row in near]


def _warning(miss: str, near: list[str]) -> str:
    return f"{miss}; the nearest: {'; '.join(near)}" if near else miss
