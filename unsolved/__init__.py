"""Mine open problems from the mathematics literature. The names here are the public API."""

from unsolved.api import (
    backup,
    crawl,
    embeddings,
    export,
    import_file,
    mine,
    pairs,
    problem,
    problems,
    search,
    stats,
    supply,
)
from unsolved.pipeline.report import Digest, Step, Summary
from unsolved.records import Failure, Reason, State, Status, UnsolvedError
from unsolved.settings import Settings
from unsolved.store.publishing import Exported
from unsolved.store.queries import Stats
from unsolved.store.selecting import Filter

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
    "embeddings",
    "export",
    "import_file",
    "mine",
    "pairs",
    "problem",
    "problems",
    "search",
    "stats",
    "supply",
]
