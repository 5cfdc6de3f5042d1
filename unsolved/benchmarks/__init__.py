"""Measure a model on benchmarks with known answers. The names here are public."""

from importlib.util import find_spec

from unsolved.records import UsageError

if not all(map(find_spec, ("math_verify", "mpmath"))):
    raise UsageError("benchmarks need the extra: pip install '.[eval]'")

from unsolved.benchmarks.hardmath.generating import generate
from unsolved.benchmarks.ineqmath.rewriting import enrich, reformulate
from unsolved.benchmarks.integralbench.variants import vary
from unsolved.benchmarks.jobs import Made
from unsolved.benchmarks.overlapping import Overlap, overlap
from unsolved.benchmarks.running import Asking, Evaluated, evaluate

__all__ = [
    "Asking",
    "Evaluated",
    "Made",
    "Overlap",
    "enrich",
    "evaluate",
    "generate",
    "overlap",
    "reformulate",
    "vary",
]
