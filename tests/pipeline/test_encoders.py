import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants

from unsolved.pipeline.dedup import embedder, encoders

TEXTS = [
    "Is it so?",
    r"Does every Erdős–Rényi graph $G(n, \tfrac12)$ have $\chi(G) \le n / \log n$? 数 [SEP]",
    " ".join(f"Let $x_{{{n}}}$ be hypercontractive." for n in range(150)),
]


@pytest.mark.slow
def test_onnx_gives_the_vectors_of_sentence_transformers(settings, monkeypatch):
    name = settings.embedding_model
    assert isinstance(encoders.encoder(name, "cpu"), encoders.OnnxEncoder)
    quick = embedder.embed(TEXTS, name, "cpu")
    monkeypatch.setattr(embedder, "encoder", encoders.reference)
    for text, vector in embedder.embed(TEXTS, name, "cpu").items():
        assert np.abs(vector - quick[text]).max() < 1e-5


@pytest.mark.slow
def test_an_install_without_the_onnx_weights_or_a_hub_uses_the_reference(
    settings, monkeypatch, server
):
    name = settings.embedding_model
    encoders.reference(name, "cpu")
    folder = "models--" + name.replace("/", "--")
    Path("hub").mkdir()
    Path("hub", folder).symlink_to(Path(constants.HF_HUB_CACHE, folder))
    monkeypatch.setenv("HF_HUB_CACHE", "hub")
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/no-hub")
    assert _loaded(name) == "ReferenceEncoder True"


def test_the_default_model_loads_without_torch(settings):
    assert _loaded(settings.embedding_model) == "OnnxEncoder False"


def _loaded(name):
    code = (
        "import sys; from unsolved.pipeline.dedup.encoders import encoder;"
        f" print(type(encoder({name!r}, 'cpu')).__name__, 'torch' in sys.modules)"
    )
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()
