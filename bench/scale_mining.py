"""How fast papers are read and mined, and how that grows."""

import os
import random
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import pymupdf
from synthetic import ROOT

import unsolved
from unsolved.agents.builtin.engine import BuiltinEngine
from unsolved.pipeline import graph
from unsolved.pipeline.dedup.embedder import embed, texts_of
from unsolved.pipeline.workers import tasks
from unsolved.records import Input, Mined

SHORT_PAPER = ROOT / "examples/papers/sums-and-gaps.pdf"


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: float  # GB: the peak of all processes' sum


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def keep_to(cores: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def bare(data: bytes) -> None:
    for page in pymupdf.open(stream=data):
        page.get_text("dict")


def mined(data: bytes) -> Mined:
    return graph.mine_paper(Input("a.pdf", data), BuiltinEngine())


def reading(papers: list[Path]) -> dict[str, float]:
    """Time each paper both ways in turn, on one core, in a process set up as a worker is."""
    keep_to(1)
    os.environ["OMP_NUM_THREADS"] = "1"
    tasks.prepare()
    model = unsolved.Settings().embedding_model
    embed(texts_of(mined(SHORT_PAPER.read_bytes()).problems), model, "cpu")
    found = dict.fromkeys(("pages", "problems", "bare", "ours", "embedding"), 0.0)
    for path in papers:
        data, started = path.read_bytes(), time.perf_counter()
        problems = mined(data).problems
        found["ours"] += time.perf_counter() - started
        found["bare"] += seconds(partial(bare, data))
        found["embedding"] += seconds(partial(embed, texts_of(problems), model, "cpu"))
        found["pages"] += len(pymupdf.open(stream=data))
        found["problems"] += len(problems)
    return found


def python(*arguments: object, cores: int = 2, status: int = 0) -> Cost:
    """Run Python from its start to its exit."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=partial(keep_to, cores),
    )
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.1) != status:
                raise RuntimeError(f"{arguments} ended with status {process.returncode}")
            return Cost(time.perf_counter() - started, peak / 1e9)


def mine(given: Path, cores: int = 2, status: int = 0) -> Cost:
    store = f"{given}.{cores}.duckdb"
    return python("-m", "unsolved", "mine", given, "--db", store, cores=cores, status=status)


def bulk_tar(papers: list[Path], copies: int, folder: Path) -> Path:
    path, copy = folder / f"{len(papers)}x{copies}.tar", folder / "copy.pdf"
    with tarfile.open(path, "w") as bulk:
        for number, paper in enumerate(papers * copies):
            copy.write_bytes(paper.read_bytes() + f"%{number}\n".encode())
            bulk.add(copy, f"2401/2401.{number + 1:05}v1.pdf")
    return path


def unreadable(count: int, folder: Path) -> Path:
    """Write files of 20 MB that only start as PDFs do."""
    (folder := folder / f"unreadable{count}").mkdir()
    for number in range(count):
        noise = random.Random(number).randbytes(20_000_000)
        (folder / f"{number}.pdf").write_bytes(b"%PDF-1.5\n" + noise)
    return folder
