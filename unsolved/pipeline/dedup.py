"""Pair new problems with similar ones in the store, and settle which are kept."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from unsolved.pipeline.embedding import Vector, embed
from unsolved.pipeline.likeness import judge
from unsolved.records import Likeness, Pair, Problem, StoppedError, Wording
from unsolved.settings import Settings
from unsolved.store import similar, states
from unsolved.store.connection import Connection, transaction

_RULES = 1  # raise it when `judge` changes, so that stored pairs are judged again


def fingerprint(settings: Settings) -> str:
    thresholds = f"{settings.duplicate_threshold} {settings.related_threshold}"
    return f"{settings.embedding_model} {thresholds} {_RULES}"


class Dedup:
    """Holds a FAISS index that follows the embeddings in the store."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._index: Any = None
        # Of each vector: a problem has its question's, then its statement's.
        self._owners: list[str] = []
        self._position: dict[str, int] = {}  # of each problem's latest vectors
        self._last_number = 0

    def embed(self, problems: Iterable[Problem]) -> dict[str, Vector]:
        """Embed both wordings. It is slow, so call it with the store closed."""
        texts = (text for p in problems for text in (p.original_question, p.self_contained_problem))
        return embed(texts, self._settings.embedding_model)

    def follow_settings(self) -> bool:
        """Compare the whole store again if the settings have changed; tell whether they had."""
        with transaction(self._settings, create=True) as connection:
            if similar.dedup_settings(connection) == fingerprint(self._settings):
                return False
            stored = similar.wordings(connection)
        texts = (text for w in stored.values() for text in (w.question, w.statement))
        vectors = embed(texts, self._settings.embedding_model)
        with transaction(self._settings) as connection:
            if similar.wordings(connection) != stored:
                return self._changed_meanwhile()
            similar.start_over(connection, fingerprint(self._settings))
            self.update(connection, stored, (), vectors)
        return bool(stored)

    def update(
        self,
        connection: Connection,
        changed: Collection[str],
        gone: Collection[str],
        vectors: dict[str, Vector],
    ) -> None:
        """Take in problems that were just stored, in the transaction that stored them."""
        if similar.dedup_settings(connection) != fingerprint(self._settings):
            self._changed_meanwhile()
        if not changed and not gone:
            return
        new = similar.wordings(connection, changed)
        similar.add_embeddings(
            connection,
            [
                (key, vectors[w.question].tobytes(), vectors[w.statement].tobytes())
                for key, w in new.items()
            ],
        )
        pairs = self._pairs(connection, new) if new else []
        partners = similar.replace_pairs(connection, [*changed, *gone], pairs)
        states.settle(connection, {*changed, *gone, *partners})

    def _changed_meanwhile(self) -> bool:
        raise StoppedError(
            "another process is using the store with other dedup settings; run again"
        )

    def _catch_up(self, connection: Connection) -> None:
        import faiss

        for row in similar.embeddings_after(connection, self._last_number):
            both = np.stack(
                [np.frombuffer(row[name], np.float32) for name in ("question", "statement")]
            )
            self._index = self._index or faiss.IndexFlatIP(both.shape[1])
            self._index.add(both)
            self._position[row["problem_id"]] = len(self._owners)
            self._owners += [row["problem_id"]] * 2
            self._last_number = row["number"]

    def _vectors(self, key: str) -> Vector:
        vectors: Vector = self._index.reconstruct_n(self._position[key], 2)
        return vectors

    def _pairs(self, connection: Connection, new: dict[str, Wording]) -> list[Pair]:
        self._catch_up(connection)
        threshold = self._settings.duplicate_threshold
        floor = min(self._settings.related_threshold, threshold)
        keys = list(new)
        queries = np.concatenate([self._vectors(key) for key in keys])
        bounds, _, hits = self._index.range_search(queries, floor - 0.001)
        near = {
            (min(key, other), max(key, other))
            for at, key in enumerate(keys)
            for hit in hits[bounds[2 * at] : bounds[2 * at + 2]]
            if (other := self._owners[hit]) != key
        }
        wordings = similar.wordings(connection, {key for pair in near for key in pair})
        pairs = []
        for first, second in sorted(near):
            if first not in wordings or second not in wordings:
                continue
            # Rounded, because a vector's last digits depend on what was embedded with it.
            cosines = np.einsum("ij,ij->i", self._vectors(first), self._vectors(second))
            questions, statements = (min(round(float(cosine), 4), 1.0) for cosine in cosines)
            verdict = judge(wordings[first], wordings[second], questions, statements, threshold)
            similarity = max(questions, statements)
            if verdict and (similarity > floor or verdict[0] is not Likeness.RELATED):
                pairs.append(Pair(first, second, similarity, *verdict))
        return pairs
