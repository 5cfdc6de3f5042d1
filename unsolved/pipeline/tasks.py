"""What workers are asked to do. Nothing here reaches the store or a service."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unsolved.records import Input, Kind, Limits, Metadata, Mined

if TYPE_CHECKING:
    from unsolved.agents.llm.asker import Way
    from unsolved.settings import Settings

_OPENING = 3000  # characters, in which a copy must show its title; a cover sheet may come first
_PACKAGE = Path(__file__).parents[1]


@cache
def code_version() -> str:
    """Return a hash of the code that decides what a file's problems are."""
    return _hashed(_PACKAGE / "reading", _PACKAGE / "agents")


@cache
def installed_version() -> str:
    """Return what the driver and its workers must have in common."""
    return f"{_hashed(_PACKAGE)} {version('pymupdf')}"


def _hashed(*folders: Path) -> str:
    paths = sorted(path for folder in folders for path in folder.rglob("*.*"))
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".txt")]
    return hashlib.sha256(b"".join(sources)).hexdigest()


@cache
def prepare() -> str:
    from unsolved.pipeline import graph  # noqa: F401  (slow, so not on a document's time)
    from unsolved.pipeline.workers.serving import settle_heap

    settle_heap()
    return installed_version()


def mine(given: Input, limits: Limits) -> Mined:
    from unsolved.pipeline import graph

    return graph.mine(given, limits=limits)


def mine_with_model(given: Input, settings: Settings, way: Way, ask: Callable[..., Any]) -> Mined:
    """`ask` reaches the driver, which alone keeps the cache, the rate limit and the budget."""
    from unsolved.agents.llm.asker import Asker
    from unsolved.agents.modelled.engine import Engine
    from unsolved.pipeline import graph
    from unsolved.reading.pdf.crop import crops

    crop = partial(crops, given.data) if b"%PDF-" in given.data[:1024] else None
    engine = Engine(Asker(settings, way, partial(ask, "model")), partial(ask, "citing"), crop)
    return graph.mine(given, engine, settings.limits)


def front(given: Input, limits: Limits) -> tuple[Metadata, str]:
    """Return what a file prints of itself, and its opening words."""
    from unsolved.reading import read

    document = read(given.data, given.name or given.source, limits)
    printed = document.metadata
    texts = (f"{b.label or ''} {b.plain}" for b in document.blocks if b.kind is not Kind.REFERENCE)
    return printed, " ".join([printed.title or "", *printed.authors, *texts])[:_OPENING]
