"""Score how alike two statements are, by their meaning and by their words and formulas."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from unsolved.pipeline.dedup.embedder import Vectors
from unsolved.records import Wording
from unsolved.text.tokens import tokens
from unsolved.text.words import stem

# `bench/compare.py` chooses these three.
WEIGHT_OF_WORDS = 0.3
POSSIBLE = 0.36
LIKELY = 0.53

_NEAREST = 30  # texts by meaning, whose words are then compared
_CELLS = 20_000_000  # cosines in memory at once
_SHORTEST_QUESTION = 12  # tokens; a shorter one takes its meaning from its context

Scored = list[tuple[int, float]]  # places in the other collection, the best first


def ranked(
    ours: Sequence[Wording],
    theirs: Sequence[Wording],
    vectors: Vectors,
    weight_of_words: float = WEIGHT_OF_WORDS,
) -> list[Scored]:
    """Return each of our problems' nearest. A pair has the score of its two closest wordings."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    (owners, texts), (places, others) = _texts(ours), _texts(theirs)
    words = TfidfVectorizer(analyzer=_terms, sublinear_tf=True).fit_transform(texts + others)
    own_words, other_words = words[: len(texts)], words[len(texts) :]
    best: list[dict[int, float]] = [defaultdict(float) for _ in ours]
    for at, (near, cosines) in enumerate(_nearest(texts, others, vectors)):
        shared = (other_words[near] @ own_words[at].T).toarray().ravel()
        scores = (1 - weight_of_words) * cosines + weight_of_words * shared
        own = best[owners[at]]
        for other, score in zip(near.tolist(), scores.tolist(), strict=True):
            own[places[other]] = max(own[places[other]], round(score, 3))
    return [sorted(own.items(), key=lambda item: (-item[1], item[0])) for own in best]


def _texts(wordings: Sequence[Wording]) -> tuple[list[int], list[str]]:
    """Return the statements, and the questions that say enough alone, with their places."""
    placed = list(enumerate(wording.statement for wording in wordings)) + [
        (place, w.question)
        for place, w in enumerate(wordings)
        if w.question != w.statement and len(tokens(w.question)) >= _SHORTEST_QUESTION
    ]
    return [place for place, _ in placed], [text for _, text in placed]


def _nearest(
    texts: Sequence[str], others: Sequence[str], vectors: Vectors
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    matrix = np.stack([vectors[text] for text in others])
    most, step = min(_NEAREST, len(others)), max(_CELLS // len(others), 1)
    for start in range(0, len(texts), step):
        for cosines in np.stack([vectors[text] for text in texts[start : start + step]]) @ matrix.T:
            near = np.argpartition(-cosines, most - 1)[:most]
            yield near, cosines[near]


def _terms(text: str) -> list[str]:
    """Return stems and symbols, alone and in twos. Authors choose letters, so all are one."""
    terms = [
        token if not token.isalpha() else "$" if len(token) == 1 else stem(token)
        for token in tokens(text)
        if token not in "{}"
    ]
    return [*terms, *map(" ".join, pairwise(terms)), ""]  # the last, so that there is always one
