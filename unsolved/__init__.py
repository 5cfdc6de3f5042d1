"""Mine open problems from the mathematics literature. The names here are the public API."""

from unsolved.api import export, import_file, mine, problem, problems, stats
from unsolved.pipeline.report import Step, Summary
from unsolved.records import Failure, State, UnsolvedError
from unsolved.settings import Settings
from unsolved.store.queries import Stats

__all__ = [
    "Failure",
    "Settings",
    "State",
    "Stats",
    "Step",
    "Summary",
    "UnsolvedError",
    "export",
    "import_file",
    "mine",
    "problem",
    "problems",
    "stats",
]
