"""How fast a large synthetic store is compared with, exported, searched and looked at.

Run by itself, it measures an export with a shared name, and the search by words.
"""

import compileall
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
from scale_mining import seconds
from synthetic import clustered, moved, share_a_name

import unsolved
from unsolved.pipeline.dedup.index import Index
from unsolved.pipeline.report import Summary
from unsolved.pipeline.run import Done, Run
from unsolved.records import Claim, Form, Format, Metadata, Mined, Problem, Status
from unsolved.store.db.connection import transaction
from unsolved.store.exports import table
from unsolved.store.problems import vectors
from unsolved.store.query import filters

NEW = 500
# A word of 44% of the problems; two of 22%; a phrase of 11%; a word of one, which may be an id.
QUERIES = ("graph", "prime number", '"is there"', "4242")
_EXPORT = """
import sys, time, unsolved.api
start = time.process_time()
unsolved.export(sys.argv[1] + ".parquet", unsolved.Settings(db=sys.argv[1]), everything=True)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.process_time() - start, int(peak.split()[1]) / 1e6)
"""

Ratio = tuple[str, float, float, float, str]  # the work, ours, the other, the bound and the unit


def _new_vectors(settings: unsolved.Settings) -> np.ndarray:
    """Four in five are near a stored problem, many of them only just above the threshold."""
    chance = np.random.default_rng(1)
    with transaction(settings) as connection:
        numbers = chance.integers(vectors.count(connection) - 4, size=NEW // 5)
        stored = np.concatenate([vectors.after(connection, int(n), 4) for n in numbers])
    near = moved(stored, chance.uniform(0.901, 0.96, (len(stored), 1, 1)), chance)
    return np.concatenate([near, clustered(NEW - len(near), 10**9)])


def build_index(settings: unsolved.Settings) -> dict[str, float]:
    return {"build": seconds(Index(settings).load), "memory": _peak()}


def exact(settings: unsolved.Settings) -> tuple[float, set[tuple[int, int]]]:
    index, new = Index(settings.model_copy(update={"exact_search_up_to": 10**9})), []
    queries = _new_vectors(settings)
    index.load()
    took = seconds(lambda: new.extend(index.within(queries, settings.duplicate_threshold)))
    return took, {(at, int(number)) for at, hits in enumerate(new) for number in hits}


def approximate(settings: unsolved.Settings, true: set[tuple[int, int]]) -> dict[str, float]:
    """Search as dedup does, and then store the problems as a batch of 250 papers is stored."""
    run, queries = Run(settings, Summary()), _new_vectors(settings)
    index = run.dedup.index
    found = {"load": seconds(index.load)}
    found["search"] = seconds(lambda: index.within(queries, settings.related_threshold))
    batch = [_paper(at, queries[2 * at : 2 * at + 2]) for at in range(NEW // 2)]
    found["store"] = seconds(lambda: run.store(batch))
    with transaction(settings) as connection:
        paired = connection.execute(f"""
            WITH both_ways AS (FROM pairs UNION ALL BY NAME
                SELECT first AS second, second AS first, similarity FROM pairs)
            SELECT regexp_extract(r.question, '^Is (\\d+) new', 1)::INTEGER, e.number FROM both_ways
            JOIN revisions r ON r.problem_id = first JOIN embeddings e ON e.problem_id = second
            WHERE r.question LIKE 'Is % new%' AND similarity > {settings.duplicate_threshold}""")
        return found | {"recall": len(true & set(paired.fetchall())) / len(true), "memory": _peak()}


def _paper(number: int, both: np.ndarray) -> Done:
    questions = [f"Is {2 * number + at} new to the store at all?" for at in range(2)]
    problems = tuple(Problem(q, f"Decide: {q}", Form.HEADED) for q in questions)
    cited = (f"A. Writer, On the title of an earlier paper numbered {number}, Some Journal, 2020",)
    claims = (Claim(Status.SOLVED, "We prove it.", references=cited),) if number % 5 == 0 else ()
    metadata = Metadata(f"The new paper numbered {number}", arxiv_id=f"2401.{number:05}")
    mined = Mined(
        f"{number}.pdf", Format.PDF, metadata, problems, claims=claims, file_hashes=(str(number),)
    )
    texts = [text for question in questions for text in (question, f"Decide: {question}")]
    return Done(mined, dict(zip(texts, both.reshape(4, -1), strict=True)))


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _quietly(path: Path) -> duckdb.DuckDBPyConnection:
    return duckdb.connect(path).execute("SET enable_progress_bar = false")


def export(settings: unsolved.Settings, folder: Path) -> dict[str, float]:
    """Compare with COPY of the rows ready-made in one table, which has only to sort and write."""
    ours, theirs = folder / "ours.parquet", folder / "theirs.parquet"
    unsolved.export(ours, settings, everything=True)  # else only this one would wait for the disk
    found = {"ours": seconds(lambda: unsolved.export(ours, settings, everything=True))}
    with _quietly(folder / "flat.duckdb") as flat:
        flat.execute(f"""CREATE TABLE flat AS FROM read_parquet('{ours}', file_row_number = true)
            ORDER BY id; CHECKPOINT""")
    to = f"TO '{theirs}' (FORMAT parquet, COMPRESSION zstd)"
    with _quietly(folder / "flat.duckdb") as flat:
        ordered = "SELECT * EXCLUDE file_row_number FROM flat ORDER BY paper_id, file_row_number"
        found["flat"] = seconds(lambda: flat.execute(f"COPY ({ordered}) {to}"))
    with _quietly(settings.db) as store:
        query, _ = table.query(filters.Filter(), everything=True)
        found["query"] = seconds(lambda: store.execute(f"COPY ({query}) {to}"))
    return found


def commands(settings: unsolved.Settings) -> list[float]:
    compileall.compile_dir(Path(unsolved.__file__).parent, quiet=1)  # as an install does

    def median(*arguments: object) -> float:
        command = [sys.executable, "-m", "unsolved", *map(str, arguments)]
        run = lambda: subprocess.check_output(command)  # noqa: E731
        return statistics.median(seconds(run) for _ in range(5))

    return [median("--help"), *(median(name, "--db", settings.db) for name in ("stats", "show"))]


def shared_name(plain: unsolved.Settings) -> Iterator[Ratio]:
    """Export a store, and a copy in which 3,000 problems share a name, each in a new process."""
    named = unsolved.Settings(db=Path(shutil.copy(plain.db, plain.db.with_name("named.duckdb"))))
    share_a_name(named, 3000)

    def cost(settings: unsolved.Settings) -> list[float]:
        command = [sys.executable, "-c", _EXPORT, str(settings.db)]
        return list(map(float, subprocess.check_output(command).split()))

    tries = np.median([[cost(named), cost(plain)] for _ in range(3)], axis=0)
    work = "Export with a name that 3,000 rows share, against none"
    yield f"{work}: CPU time", *tries[:, 0], 1.5, "s"
    yield f"{work}: memory", *tries[:, 1], 1.5, "GB"


def word_search(small: unsolved.Settings, large: unsolved.Settings) -> Iterator[Ratio]:
    """Time `unsolved.search`, from opening the store to ten whole records, without start-up."""

    def cost(query: str, settings: unsolved.Settings) -> float:
        start = time.process_time()
        assert unsolved.search(query, settings, by="words")
        return 1000 * (time.process_time() - start)

    for query in QUERIES:
        tries = np.median([[cost(query, large), cost(query, small)] for _ in range(5)], axis=0)
        yield f"Search 1,000,000 problems for `{query}`, against 10,000: CPU time", *tries, 3, "ms"
