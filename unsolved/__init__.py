"""Mine open problems from the mathematics literature. The names here are the public API."""

from unsolved.api import backup, crawl, export, import_file, mine, problem, problems, stats, supply
from unsolved.pipeline.report import Digest, Step, Summary
from unsolved.records import Failure, State, UnsolvedError
from unsolved.settings import Settings
from unsolved.store.queries import Stats

__all__ = [
    "Digest",
    "Failure",
    "Settings",
    "State",
    "Stats",
    "Step",
    "Summary",
    "UnsolvedError",
    "backup",
    "crawl",
    "export",
    "import_file",
    "mine",
    "problem",
    "problems",
    "stats",
    "supply",
]
