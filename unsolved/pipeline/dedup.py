"""Pair new problems with similar ones in the store, and settle which are kept."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np

from unsolved.pipeline.embedding import Vector, embed
from unsolved.pipeline.index import Index
from unsolved.pipeline.likeness import judge
from unsolved.records import Likeness, Pair, Problem, StoppedError, Wording
from unsolved.settings import Settings
from unsolved.store import similar, states
from unsolved.store.connection import Connection, transaction

_RULES = 2  # raise it when `judge` changes, so that stored pairs are judged again


def fingerprint(settings: Settings) -> str:
    thresholds = f"{settings.duplicate_threshold} {settings.related_threshold}"
    return f"{settings.embedding_model} {thresholds} {_RULES}"


def as_stored(settings: Settings) -> Settings:
    """Return settings with the model and thresholds that the store's pairs were made with."""
    with transaction(settings) as connection:
        stored = similar.dedup_settings(connection) or fingerprint(settings)
    model, duplicate, related, _ = stored.rsplit(" ", 3)
    thresholds = {"duplicate_threshold": float(duplicate), "related_threshold": float(related)}
    return settings.model_copy(update={"embedding_model": model, **thresholds})


class Dedup:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.index = Index()
        self._is_loaded = False

    def embed(self, problems: Iterable[Problem]) -> dict[str, Vector]:
        """Embed both wordings. It is slow, so call it with the store closed."""
        texts = (text for p in problems for text in (p.original_question, p.self_contained_problem))
        vectors = embed(texts, self._settings.embedding_model)
        if vectors and not self._is_loaded:
            self.index.load(self._settings)
            self._is_loaded = True
        return vectors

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
        # Older rules may stay until the next run judges the store again; the vectors still fit.
        stored, own = str(similar.dedup_settings(connection)), fingerprint(self._settings)
        if stored.rsplit(" ", 1)[0] != own.rsplit(" ", 1)[0]:
            self._changed_meanwhile()
        if not changed and not gone:
            return
        new = similar.wordings(connection, changed)
        self.index.catch_up(connection)
        similar.add_embeddings(
            connection, [(key, *self._both(w, vectors)) for key, w in new.items()]
        )
        pairs = self._pairs(connection, new) if new else []
        partners = similar.replace_pairs(connection, [*changed, *gone], pairs)
        states.settle(connection, {*changed, *gone, *partners})

    def _changed_meanwhile(self) -> bool:
        raise StoppedError(
            "another process is using the store with other dedup settings; run again"
        )

    def _both(self, wording: Wording, vectors: dict[str, Vector]) -> tuple[bytes, bytes]:
        """A text that was not embedded has not changed: an edited statement outlives a re-run."""
        texts = wording.question, wording.statement
        question, statement = (
            vectors[text] if text in vectors else self.index.vectors(wording.id)[at]
            for at, text in enumerate(texts)
        )
        return question.tobytes(), statement.tobytes()

    def _pairs(self, connection: Connection, new: dict[str, Wording]) -> list[Pair]:
        self.index.catch_up(connection)
        threshold = self._settings.duplicate_threshold
        floor = min(self._settings.related_threshold, threshold)
        near = self.index.within(list(new), floor - 0.001)
        wordings = similar.wordings(connection, {key for pair in near for key in pair})
        pairs = []
        for first, second in sorted(near):
            if first not in wordings or second not in wordings:
                continue
            # Rounded, because a vector's last digits depend on what was embedded with it.
            cosines = np.einsum("ij,ij->i", self.index.vectors(first), self.index.vectors(second))
            questions, statements = (min(round(float(cosine), 4), 1.0) for cosine in cosines)
            verdict = judge(wordings[first], wordings[second], questions, statements, threshold)
            similarity = max(questions, statements)
            if verdict and (similarity > floor or verdict[0] is not Likeness.RELATED):
                pairs.append(Pair(first, second, similarity, *verdict))
        return pairs
