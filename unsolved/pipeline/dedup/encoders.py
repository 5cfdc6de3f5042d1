"""Load an embedding model: the default one on ONNX Runtime, others by sentence-transformers."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from unsolved.records import StoppedError

_log = logging.getLogger(__name__)

# Only full precision will do: the int8 weights move cosines near the threshold by 0.02.
_ONNX_COPIES = {"sentence-transformers/all-MiniLM-L6-v2": "Xenova/all-MiniLM-L6-v2"}
_ONNX_FILES = ("onnx/model.onnx", "tokenizer.json")
_CPU_BATCH, _GPU_BATCH = 4, 256  # on a processor, padding costs more than a large batch saves


class Encoder(Protocol):
    most_tokens: int

    def token_starts(self, text: str) -> list[int]: ...

    def unit_vectors(self, texts: Sequence[str]) -> Sequence[NDArray[np.float32]]: ...


class OnnxEncoder:
    """Loads ten times as soon as the reference, and gives the same vectors."""

    most_tokens = 256

    def __init__(self, weights: str, vocabulary: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else the import reports to its makers
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()  # Windows' own, which the variable leaves on
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") == "1")  # 0 is all
        options.enable_mem_pattern = False  # it plans memory for each length of text
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def token_starts(self, text: str) -> list[int]:
        return [at for at, _ in self._tokenizer.encode(text, add_special_tokens=False).offsets]

    def unit_vectors(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        return [self._unit_vector(text) for text in texts]

    def _unit_vector(self, text: str) -> NDArray[np.float32]:
        *body, end = self._tokenizer.encode(text).ids
        ids = np.array([[*body[: self.most_tokens - 1], end]], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


class ReferenceEncoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        self.most_tokens: int = model.max_seq_length or 512

    def token_starts(self, text: str) -> list[int]:
        encoded = self._model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return [at for at, _ in encoded["offset_mapping"]]

    def unit_vectors(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        size = _CPU_BATCH if self._model.device.type == "cpu" else _GPU_BATCH
        options = {"batch_size": size, "normalize_embeddings": True, "show_progress_bar": False}
        return list(self._model.encode(list(texts), **options))


@cache
def encoder(name: str, device: str) -> Encoder:
    if name in _ONNX_COPIES and device == "cpu":
        copy = _ONNX_COPIES[name]
        if files := _on_disk(copy) or _downloaded(copy):
            return OnnxEncoder(*files)
    return reference(name, device)


def reference(name: str, device: str) -> ReferenceEncoder:
    from sentence_transformers import SentenceTransformer

    try:
        return ReferenceEncoder(_local(name, device) or SentenceTransformer(name, device=device))
    except Exception as error:
        cause = str(error).split("\n")[0]
        raise StoppedError(f"the embedding model {name} cannot be loaded: {cause}") from error


def is_on_disk(name: str) -> bool:
    """Tell whether a model loads without a download."""
    has_copy = name in _ONNX_COPIES and _on_disk(_ONNX_COPIES[name])
    return bool(has_copy or _local(name, "cpu"))


def _on_disk(repository: str) -> list[str]:
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(repository, file) for file in _ONNX_FILES]
    paths = [path for path in found if isinstance(path, str)]
    return paths if len(paths) == len(found) else []


def _downloaded(repository: str) -> list[str]:
    from huggingface_hub import file_exists, hf_hub_download

    try:
        # This fails at once without a network, where a download would retry for half a minute.
        if file_exists(repository, _ONNX_FILES[0]):
            return [hf_hub_download(repository, file) for file in _ONNX_FILES]
    except Exception as error:  # the reference may be on disk, and else says what is wrong
        _log.info("%s cannot be downloaded: %s", repository, error)
    return []


def _local(name: str, device: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as their_log

    their_log.disable_progress_bar()
    their_log.set_verbosity_error()
    try:
        return SentenceTransformer(name, device=device, local_files_only=True)
    except Exception:  # not on disk yet; the libraries say so in many ways
        return None
