"""A FAISS index that follows the embeddings in the store."""

from __future__ import annotations

import threading
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from unsolved.pipeline.embedding import Vector
from unsolved.settings import Settings
from unsolved.store import similar
from unsolved.store.connection import Connection, transaction

_CHUNK = 5000  # problems that are loaded while the store is held


class Index:
    def __init__(self) -> None:
        self._faiss: Any = None
        # Of each vector: a problem has its question's, then its statement's.
        self._owners: list[str] = []
        self._position: dict[str, int] = {}  # of each problem's latest vectors
        self._last_number = 0
        self._lock = threading.Lock()

    def load(self, settings: Settings) -> None:
        """Catch up in short transactions, so that others can use the store meanwhile."""
        import faiss  # noqa: F401  (slow, so not while the store is held)

        more = True
        while more:
            with transaction(settings) as connection:
                more = self._add_chunk(connection)

    def catch_up(self, connection: Connection) -> None:
        while self._add_chunk(connection):
            pass

    def vectors(self, key: str) -> Vector:
        with self._lock:
            vectors: Vector = self._faiss.reconstruct_n(self._position[key], 2)
        return vectors

    def within(self, keys: Sequence[str], cosine: float) -> set[tuple[str, str]]:
        """Return the pairs of one of some problems and any other that is that close."""
        queries = np.concatenate([self.vectors(key) for key in keys])
        with self._lock:
            bounds, _, hits = self._faiss.range_search(queries, cosine)
        return {
            (min(key, other), max(key, other))
            for at, key in enumerate(keys)
            for hit in hits[bounds[2 * at] : bounds[2 * at + 2]]
            if (other := self._owners[hit]) != key
        }

    def nearest(self, query: Vector, among: Collection[str], count: int) -> dict[str, float]:
        import faiss

        with self._lock:
            starts = np.array(
                [self._position[key] for key in among if key in self._position], np.int64
            )
            if not len(starts):
                return {}
            selector = faiss.IDSelectorBatch(np.concatenate([starts, starts + 1]))
            parameters = faiss.SearchParameters()
            parameters.sel = selector
            cosines, hits = self._faiss.search(query[None], 2 * count, params=parameters)
        found: dict[str, float] = {}
        for cosine, hit in zip(cosines[0], hits[0], strict=True):
            if hit >= 0:
                found.setdefault(self._owners[hit], float(cosine))
        return found

    def _add_chunk(self, connection: Connection) -> bool:
        import faiss

        new = similar.embeddings_after(connection, self._last_number, _CHUNK)
        if not new:
            return False
        packed = b"".join(row["question"] + row["statement"] for row in new)
        vectors = np.frombuffer(packed, np.float32).reshape(2 * len(new), -1)
        with self._lock:
            self._faiss = self._faiss or faiss.IndexFlatIP(vectors.shape[1])
            self._faiss.add(vectors)
            for row in new:
                self._position[row["problem_id"]] = len(self._owners)
                self._owners += [row["problem_id"]] * 2
            self._last_number = new[-1]["number"]
        return len(new) == _CHUNK
