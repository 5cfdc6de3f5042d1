"""Mine open problems from the mathematics literature. The names here are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unsolved.api import (
        backup,
        crawl,
        dossier,
        embeddings,
        export,
        import_file,
        mine,
        pairs,
        problem,
        problems,
        recheck,
        search,
        stats,
        supply,
    )
    from unsolved.pipeline.report import Digest, Step, Summary
    from unsolved.publishing.export import Exported
    from unsolved.records import Failure, Reason, State, Status, UnsolvedError
    from unsolved.settings import Settings
    from unsolved.store.query.filters import Filter
    from unsolved.store.query.queries import Stats
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that a command or a worker loads only what it runs."""
        if name not in __all__:
            raise AttributeError(f"module 'unsolved' has no attribute {name!r}")
        records = import_module("unsolved.records")
        return getattr(records if name in records.__all__ else import_module("unsolved.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Digest",
    "Exported",
    "Failure",
    "Filter",
    "Reason",
    "Settings",
    "State",
    "Stats",
    "Status",
    "Step",
    "Summary",
    "UnsolvedError",
    "backup",
    "crawl",
    "dossier",
    "embeddings",
    "export",
    "import_file",
    "mine",
    "pairs",
    "problem",
    "problems",
    "recheck",
    "search",
    "stats",
    "supply",
]
