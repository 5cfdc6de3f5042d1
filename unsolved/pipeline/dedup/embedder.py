"""Embed texts of any length."""

from __future__ import annotations

import platform
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unsolved.pipeline.dedup.encoders import Encoder, encoder
from unsolved.records import Problem, StoppedError, UnreadableError, Wording
from unsolved.settings import Settings

Vector = NDArray[np.float32]
Vectors = dict[str, Vector]  # by text

_SHARE = 64  # texts that a worker embeds in one call


class Embedder:
    """Embeds on the workers' cores; or here, where one model can have a whole device."""

    def __init__(
        self, settings: Settings, spread: Callable[[Sequence[Callable[[], Vectors]]], list[Vectors]]
    ) -> None:
        self._settings, self._spread = settings, spread

    @cached_property
    def device(self) -> str | None:
        return self._settings.embedding_device or _gpu()

    def embed(self, texts: Iterable[str]) -> Vectors:
        name, distinct = self._settings.embedding_model, sorted(set(texts), key=_by_length)
        if self.device:
            return embed(distinct, name, self.device)
        shares = (distinct[at : at + _SHARE] for at in range(0, len(distinct), _SHARE))
        try:
            parts = self._spread([partial(embed, share, name, "cpu") for share in shares])
        except UnreadableError as error:  # no paper is to blame for this
            raise StoppedError(f"the embedding model {name} failed: {error}") from error
        return {text: vector for part in parts for text, vector in part.items()}


def texts_of(problems: Iterable[Problem | Wording]) -> list[str]:
    return [
        text
        for p in problems
        for text in (
            (p.question, p.statement)
            if isinstance(p, Wording)
            else (p.original_question, p.self_contained_problem)
        )
    ]


def embed(texts: Iterable[str], model_name: str, device: str | None = None) -> Vectors:
    """Return a unit vector for each text.

    A model reads only so many tokens, so a long text is the weighted mean of its parts.
    """
    distinct = sorted(set(texts))
    if not distinct:
        return {}
    model = encoder(model_name, device or _gpu() or "cpu")
    parts = [_parts(text, model) for text in distinct]
    vectors = iter(model.unit_vectors([part for of_text in parts for part in of_text]))
    sums = [np.sum([next(vectors) * len(part) for part in of_text], axis=0) for of_text in parts]
    units = ((total / np.linalg.norm(total)).astype(np.float32) for total in sums)
    return dict(zip(distinct, units, strict=True))


def _by_length(text: str) -> tuple[int, str]:
    return len(text), text


@cache
def _gpu() -> str | None:
    """Ask torch only where there is a sign of one, since importing it takes seconds."""
    is_apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if not (is_apple or shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return None
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def _parts(text: str, model: Encoder) -> list[str]:
    room = model.most_tokens - 8
    cuts = [0, *model.token_starts(text)[room::room], len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
