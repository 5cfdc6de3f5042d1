"""The index that the browser searches, in small scripts, so that a query loads only a few.

They are scripts and not JSON so that the search works from a folder on disk too.
"""

from __future__ import annotations

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from unsolved.publishing.entries import Entry
from unsolved.text.search_terms import folded, stem, stems_in
from unsolved.text.words import STOP_WORDS

_CARDS_A_FILE = 20
_SATURATION, _LENGTH_EFFECT = 3.6, 0.75  # BM25's k1 and b; a word of the question counts thrice


def files(entries: Sequence[Entry], cards: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`cards` is the HTML that stands for each entry among the results."""
    fields = sorted({one.field for one in entries})
    yield _script(
        "all",
        {
            "cardsAFile": _CARDS_A_FILE,
            "stopWords": sorted(STOP_WORDS),
            "fields": fields,
            "field": [fields.index(one.field) for one in entries],
            "status": [one.status for one in entries],
            "shards": sorted(shards := _shards(entries)),
        },
    )
    for start, shard in shards.items():
        yield _script(f"words-{start}", shard)
    for at in range(0, len(cards), _CARDS_A_FILE):
        yield _script(f"cards-{at // _CARDS_A_FILE}", cards[at : at + _CARDS_A_FILE])


def _shards(entries: Sequence[Entry]) -> dict[str, dict[str, dict[str, object]]]:
    """Each has the words that start alike, with their stems; and each stem's scored entries."""
    words: set[str] = set()
    counts = [_counted(one, words) for one in entries]
    scored = _scored(counts)
    shards: dict[str, dict[str, dict[str, object]]] = {}
    for word in sorted(words):
        if stem(word) in scored:
            start = word[:2] if re.fullmatch("[a-z0-9]+", word[:2]) else "other"
            shard = shards.setdefault(start, {"stems": {}, "scores": {}})
            shard["stems"][word] = stem(word)
            shard["scores"][stem(word)] = scored[stem(word)]
    return shards


def _counted(one: Entry, words: set[str]) -> Counter[str]:
    paper = one.paper
    weighted = (
        (3, " ".join([one.heading, *one.names[1:], one.proposer or "", one.topic])),
        (2, one.question),
        (1, " ".join([one.statement, one.field, paper.title, *paper.authors])),
        (1, " ".join(filter(None, [one.id, one.label, paper.arxiv_id, paper.doi]))),
        (1, re.sub(r"v\d+$", "", paper.arxiv_id or "")),
    )
    counts: Counter[str] = Counter()
    for weight, text in weighted:
        apart, joined = stems_in(text)
        for found in (*apart, *(whole for whole, _ in joined)):
            counts[found] += weight
        plain = folded(text)
        words.update(re.findall(r"[^\W_]+", f"{plain} {plain.replace('-', '')}"))
    return counts


def _scored(counts: Sequence[Counter[str]]) -> dict[str, list[int]]:
    """Give each stem one flat list: an entry's number, its score, the next one's number..."""
    usual = sum(count.total() for count in counts) / len(counts)
    having = Counter(found for count in counts for found in count)
    scored: dict[str, list[int]] = defaultdict(list)
    for number, count in enumerate(counts):
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * count.total() / usual)
        for found, uses in count.items():
            rarity = math.log((len(counts) + 1) / (having[found] + 0.5))
            scored[found] += [number, math.ceil(100 * rarity * uses / (uses + damping))]
    return dict(scored)


def _script(name: str, content: object) -> tuple[str, str]:
    return f"search/{name}.js", f'loaded("{name}",{json.dumps(content, separators=(",", ":"))});\n'
