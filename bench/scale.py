"""Measure speed and memory against their targets. Needs Linux and the extra `bench`."""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from typing import Any

import scale_growth
import scale_mining
import scale_store
from synthetic import ROOT, fill, share_a_name

import unsolved


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Run a measurement in a process of its own, so that its cores and memory are its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def row(work: str, measured: str, target: str = "", is_met: bool = True) -> None:
    print(f"| {work} | {measured} | {target}{'' if is_met else ': **missed**'} |", flush=True)


def at_most(work: str, ours: float, other: float, bound: float, unit: str = "s") -> None:
    measured = f"{ours / other:.2f} times ({ours:.1f} {unit}, {other:.1f} {unit})"
    row(work, measured, f"at most {bound:g}", ours / other <= bound)


def at_least(work: str, slow: float, fast: float, bound: float) -> None:
    measured = f"{slow / fast:.2f} times as fast ({fast:.1f} s, {slow:.1f} s)"
    row(work, measured, f"at least {bound:g}", slow / fast >= bound)


def mining(papers: list[Path], folder: Path) -> None:
    got = apart(scale_mining.reading, papers)
    work = f"Read to claims, for {len(papers)} papers of {got['pages']:.0f} pages in all"
    at_most(f'{work}, on one core, against `get_text("dict")`', got["ours"], got["bare"], 2.5)
    row(f"Embed their {got['problems']:.0f} problems", f"{got['embedding']:.1f} s")
    pile = scale_mining.bulk_tar(papers, 1, folder)
    two, one = (scale_mining.mine(pile, cores) for cores in (2, 1))
    work = "The whole `mine` of them on two cores, start-up included"
    at_most(f"{work}, against that bare read", two.seconds, got["bare"], 2.5)
    at_least("The same, against one core", one.seconds, two.seconds, 1.6)
    row("Its peak memory", f"{two.memory:.2f} GB", "at most 1.2", two.memory <= 1.2)


def start(_: list[Path], folder: Path) -> None:
    """Take the middle of five tries, since seconds swing more than minutes do."""
    tries = []
    for number in range(5):
        paper = Path(shutil.copy(scale_mining.SHORT_PAPER, folder / f"short{number}.pdf"))
        search = (
            "-m",
            "unsolved",
            "search",
            "prime gaps",
            "--by=meaning",
            "--db",
            f"{paper}.2.duckdb",
        )
        loaded = scale_mining.python("-c", "import sentence_transformers")
        tries.append((loaded, scale_mining.mine(paper), scale_mining.python(*search)))
    loading, *ours = (median(c.seconds for c in costs) for costs in zip(*tries, strict=True))
    for work, took in zip(("`mine` one short paper", "`search` by meaning"), ours, strict=True):
        at_most(f"{work}, against importing sentence-transformers", took, loading, 0.5)


def growth(papers: list[Path], folder: Path) -> None:
    shapes = [
        ("problems in a list", scale_growth.problem_list, 100),
        ("sections, each with its own notation", scale_growth.sections, 50),
        ("unclosed `\\(` in a line", scale_growth.unclosed, 10_000),
    ]
    if (notebook := papers[0].parents[1] / "docs/kourovka-20.pdf").exists():
        shapes.append(("pages of the Kourovka Notebook", scale_growth.pages_of(notebook), 15))
    for name, shape, count in shapes:
        # A short run swings most, so it is taken four times, round the long one.
        costs = [apart(scale_growth.cost, shape(n * count)) for n in (1, 1, 10, 1, 1)]
        (many, all_), some = costs.pop(2), costs[0][1]
        few = mean(seconds for seconds, _ in costs)
        found = f", with {all_:,} problems against {some}" if some else ""
        at_most(f"Ten times {count:,} {name}{found}", many, few, 12)
    tars = (scale_mining.bulk_tar(papers[::3], copies, folder) for copies in (1, 10))
    few, many = map(scale_mining.mine, tars)
    at_most(f"Ten times {len(papers[::3])} papers: time", many.seconds, few.seconds, 11)
    at_most("The same: memory", many.memory, few.memory, 1.3, "GB")
    few, many = (scale_mining.mine(scale_mining.unreadable(n, folder), status=1) for n in (8, 80))
    at_most("Ten times 8 unreadable files of 20 MB: memory", many.memory, few.memory, 1.3, "GB")


def store(_: list[Path], folder: Path) -> None:
    small, large = (unsolved.Settings(db=folder / f"{name}.duckdb") for name in ("small", "large"))
    apart(fill, small, 10_000, 0)
    apart(fill, large, 1_000_000, 500_000)
    written = apart(scale_store.export, large, folder)
    work = "Export 1,000,000 rows, against COPY"
    at_most(f"{work} from one ready-made table", written["ours"], written["flat"], 1.5)
    at_most(f"{work} of the same query", written["ours"], written["query"], 1.5)
    for size, settings in (("10,000", small), ("1,000,000", large)):
        times = scale_store.commands(settings)
        measured = ", ".join(f"{took:.2f} s" for took in times)
        work = f"`--help`, `stats`, `show`, with {size} problems"
        row(work, measured, "under 0.5 s", max(times) < 0.5)
    exact, pairs = apart(scale_store.exact, large)
    built = apart(scale_store.build_index, large)
    got = apart(scale_store.approximate, large, pairs)
    work = "Search 1,000,000 vectors for 500 new problems, against exact search"
    at_least(work, exact, got["search"], 10)
    work = f"Of the {len(pairs)} pairs above 0.90, dedup stores"
    row(work, f"{got['recall']:.1%}", "99%", got["recall"] >= 0.99)
    memory = max(built["memory"], got["memory"])
    row("Its memory, also while the index is built", f"{memory:.1f} GB", "under 4", memory < 4)
    row("Store those problems: search, judge, link and commit", f"{got['store']:.1f} s")
    row("Load the index; build it", f"{got['load']:.1f} s; {built['build']:.0f} s")


def queries(_: list[Path], folder: Path) -> None:
    def filled(count: int, named: int = 0) -> unsolved.Settings:
        settings = unsolved.Settings(db=folder / f"words{count}.duckdb")
        apart(fill, settings, count, 0)
        share_a_name(settings, named)
        return settings

    for ratio in scale_store.shared_name(filled(100_000)):
        at_most(*ratio)
    for ratio in scale_store.word_search(filled(10_000, 300), filled(1_000_000, 30_000)):
        at_most(*ratio)


def main() -> None:
    parts = {part.__name__: part for part in (mining, start, growth, queries, store)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=Path, default=ROOT.parent / "shared/corpus/pile")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    papers = sorted(options.papers.glob("*.pdf"))
    if len(papers) < 5:
        parser.error(f"{options.papers} must hold five PDFs or more")
    print("| Work | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.only] if options.only else parts:
            parts[name](papers, Path(folder))


if __name__ == "__main__":
    main()
