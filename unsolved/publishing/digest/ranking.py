"""Put each problem under the interest that it is nearest to, and order them by nearness."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from unsolved.records import UsageError
from unsolved.settings import Interest, Settings
from unsolved.store.db.connection import Connection, transaction
from unsolved.store.imports.backslashes import lost_command
from unsolved.store.problems import vectors
from unsolved.store.query import misses, queries, word_search
from unsolved.store.query.filters import ANY, Filter
from unsolved.text.search_terms import MOST_WORDS, stems_in

if TYPE_CHECKING:
    from unsolved.pipeline.dedup.embedder import Vector

# A problem's nearness is its best cosine to a text or an example, plus these. The words may lie far
# apart in a long statement, so they count for little.
_IN_A_SUBJECT, _HAS_THE_WORDS, _HAS_THE_PHRASE = 0.15, 0.07, 0.2
# It belongs to an interest if it is in a subject, has a phrase, or is this near.
_ENOUGH_FOR_TEXT, _ENOUGH_FOR_EXAMPLE = 0.38, 0.5
_ID = re.compile("[0-9a-f]{6,}", re.I)
_AT_ONCE = 5000  # problems whose vectors are in memory
_ALL = 2**40


@dataclass(frozen=True)
class Ranking:
    by_interest: dict[str, list[str]]  # ids, the nearest first
    warnings: list[str]


def rank(settings: Settings, interests: Mapping[str, Interest], ids: Sequence[str]) -> Ranking:
    if not interests:
        return Ranking({}, [])
    with transaction(settings) as connection:
        warnings = [
            f"in the interest {name!r}, {warning}"
            for name, interest in interests.items()
            for warning in (
                *misses.warnings_for(connection, Filter(interest.subjects)),
                *_lost_backslashes(interest),
            )
        ]
        bonuses = {name: _bonuses(connection, interest) for name, interest in interests.items()}
        probes = {name: _probes(connection, name, own) for name, own in interests.items()}
    cosines = _cosines(settings, {text for own in probes.values() for text in own}, ids)
    found: dict[str, list[tuple[float, int]]] = {name: [] for name in interests}
    for at, key in enumerate(ids):
        nearness = {}
        for name, own in probes.items():
            bonus = bonuses[name].get(key, 0)
            if bonus >= _IN_A_SUBJECT or any(cosines[t][at] + bonus >= own[t] for t in own):
                nearness[name] = bonus + max((cosines[text][at] for text in own), default=0)
        if nearness:
            nearest = max(nearness, key=nearness.__getitem__)
            found[nearest].append((-nearness[nearest], at))
    return Ranking(
        {name: [ids[at] for _, at in sorted(own)] for name, own in found.items()}, warnings
    )


def _lost_backslashes(interest: Interest) -> Iterator[str]:
    r"""Between double quotes, TOML reads "\theta" as a tab and "heta"."""
    for text in (*interest.text, *interest.examples):
        if lost_command(text) or re.search("[\b\f][a-z]", text):
            yield f"a command in {text[:60]!r} has lost its backslash; put LaTeX in 'single quotes'"


def _bonuses(connection: Connection, interest: Interest) -> dict[str, float]:
    def having(query: str) -> list[str]:
        return word_search.ranked(connection, ANY, query, _ALL)

    bonuses: dict[str, float] = defaultdict(float)
    texts = [text for text in interest.text if len(stems_in(text)[0]) <= MOST_WORDS]
    for key in {key for text in texts for key in having(text)}:
        bonuses[key] += _HAS_THE_WORDS
    phrases = ['"' + text.replace('"', "") + '"' for text in texts]
    for key in {key for phrase in phrases for key in having(phrase)}:
        bonuses[key] += _HAS_THE_PHRASE
    if interest.subjects:
        for key in word_search.ranked(connection, Filter(interest.subjects), "", _ALL):
            bonuses[key] += _IN_A_SUBJECT
    return dict(bonuses)


def _probes(connection: Connection, name: str, interest: Interest) -> dict[str, float]:
    """Return the texts to compare problems with, each with the cosine that is enough."""
    probes = dict.fromkeys(interest.text, _ENOUGH_FOR_TEXT)
    for example in interest.examples:
        if _ID.fullmatch(example):
            named = queries.records(connection, Filter(ids=[example]), limit=2)
            if len(named) != 1:
                which = "several problems" if named else "no problem"
                raise UsageError(f"in the interest {name!r}, the example {example} names {which}")
            example = named[0]["self_contained_problem"]
        probes[example] = _ENOUGH_FOR_EXAMPLE
    return probes


def _cosines(settings: Settings, texts: set[str], ids: Sequence[str]) -> dict[str, list[float]]:
    """Give each text's mean cosine to each problem's question and its statement."""
    cosines: dict[str, list[float]] = {text: [] for text in texts}
    if not (texts and ids):
        return cosines
    embedded = _embedded(settings, texts)
    for at in range(0, len(ids), _AT_ONCE):
        some = ids[at : at + _AT_ONCE]
        with transaction(settings) as connection:
            stored = vectors.of(connection, some)
        for text, vector in embedded.items():
            cosines[text] += [
                float((stored[key] @ vector).mean()) if key in stored else 0.0 for key in some
            ]
    return cosines


def _embedded(settings: Settings, texts: set[str]) -> dict[str, Vector]:
    from unsolved.pipeline.dedup.dedup import as_stored
    from unsolved.pipeline.dedup.embedder import embed

    return embed(texts, as_stored(settings).embedding_model, settings.embedding_device)
