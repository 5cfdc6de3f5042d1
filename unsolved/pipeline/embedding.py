"""Embed texts of any length."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unsolved.records import StoppedError

Vector = NDArray[np.float32]


def embed(texts: Iterable[str], model_name: str) -> dict[str, Vector]:
    """Return a unit vector for each text.

    A model reads only so many tokens, so a long text is the weighted mean of its parts.
    """
    distinct = sorted(set(texts))
    if not distinct:
        return {}
    model = _model(model_name)
    parts = [_parts(text, model) for text in distinct]
    flat = [part for of_text in parts for part in of_text]
    vectors = iter(model.encode(flat, normalize_embeddings=True, show_progress_bar=False))
    sums = [np.sum([next(vectors) * len(part) for part in of_text], axis=0) for of_text in parts]
    units = ((total / np.linalg.norm(total)).astype(np.float32) for total in sums)
    return dict(zip(distinct, units, strict=True))


def _parts(text: str, model: Any) -> list[str]:
    room = (model.max_seq_length or 512) - 8
    encoded = model.tokenizer(
        text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
    )
    starts = [start for start, _ in encoded["offset_mapping"]]
    cuts = [0, *starts[room::room], len(text)]
    return [text[cuts[i] : cuts[i + 1]] for i in range(len(cuts) - 1)]


@cache
def _model(name: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        return SentenceTransformer(name, local_files_only=True)
    except Exception:  # not on disk yet; the libraries say so in many ways
        pass
    try:
        return SentenceTransformer(name)
    except Exception as error:
        cause = str(error).split("\n")[0]
        raise StoppedError(f"the embedding model {name} cannot be loaded: {cause}") from error
