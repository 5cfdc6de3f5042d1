"""Measure quality on the labelled corpus, and fail if a figure is well below that in the docs."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import unsolved
from unsolved.agents.credit import names_in
from unsolved.pipeline.dedup.embedder import embed
from unsolved.pipeline.dedup.likeness import judge
from unsolved.records import Likeness, Wording

ROOT = Path(__file__).parents[1]
TOLERANCE = 0.02
LONGEST_MEAN_STATEMENT = 1500
MOST_ERDOS_DUPLICATES = 3
MOST_DISTINCT_PAIRS_DROPPED = 1


def mined(inputs: list[Path], store: Path) -> list[dict]:
    settings = unsolved.Settings(db=store)
    summary = unsolved.mine(inputs, settings)
    if summary.failures or summary.stopped:
        sys.exit(f"mining failed: {summary.failures or summary.stopped}")
    unsolved.export(store.with_suffix(".jsonl"), settings, everything=True)
    return unsolved.problems(settings)


def extraction(shared: Path, work: Path) -> tuple[dict[str, list[float]], list[str]]:
    records = mined([shared / "corpus/docs"], work / "docs.duckdb")
    command = [sys.executable, shared / "tools/score.py", work / "docs.jsonl", "--json"]
    golds = (json.loads(path.read_bytes()) for path in (shared / "corpus/gold").glob("*.json"))
    lists = ",".join(gold["id"] for gold in golds if gold["kind"] in ("list", "session", "web"))
    scores, of_lists = (
        json.loads(subprocess.check_output(command + only)) for only in ([], ["--only", lists])
    )
    scores["lists_accepted"] = of_lists["accepted_share"]
    length = sum(len(record["self_contained_problem"]) for record in records) / len(records)
    print(f"{len(records)} records; mean length of a statement {length:.0f}")
    faults = ["the statements are too long"] if length > LONGEST_MEAN_STATEMENT else []
    return {name: [score] for name, score in scores.items()}, faults


def second_copies(shared: Path, work: Path) -> dict[str, list[float]]:
    """Mine each paper that has a source twice: as its PDF, and as its TeX under another name."""
    pdfs, texs = [], []
    for source in sorted((shared / "corpus/tex").iterdir()):
        pdfs.append(shared / "corpus/docs" / f"{source.name.split('.')[0]}.pdf")
        texs.append(Path(shutil.copy(source, work / f"copy-{source.name}")))
    mined(pdfs, work / "twice.duckdb")
    shutil.copy(work / "twice.duckdb", work / "docs.duckdb")  # which need not mine them again
    records = mined(texs, work / "twice.duckdb")
    sources = {record["id"]: record["source"] for record in records}
    copies = sum(not record["source"].endswith(".pdf") for record in records)
    # Either reading may be the one that is kept, so count the matches that cross between them.
    crossing = Counter(
        record["state"]
        for record in records
        if record["duplicate_of"] and sources[record["duplicate_of"]] != record["source"]
    )
    print(f"{copies} problems read from TeX, {len(records) - copies} from PDF")
    return {
        "copies_duplicate": [round(crossing["duplicate"] / copies, 3)],
        "copies_duplicate_or_doubtful": [round(crossing.total() / copies, 3)],
    }


def distinct_problems(shared: Path, work: Path) -> list[str]:
    settings = unsolved.Settings(db=work / "erdos.duckdb")
    summary = unsolved.import_file(shared / "problems/erdos.jsonl", settings)
    doubtful = unsolved.stats(settings).review_reasons.get("doubtful_duplicate", 0)
    print(
        f"Erdős problems: {summary.found} rows, {summary.duplicates} dropped, {doubtful} doubtful"
    )
    lost = summary.failures or summary.duplicates > MOST_ERDOS_DUPLICATES
    return ["distinct Erdős problems were lost"] if lost else []


def labelled_pairs(shared: Path) -> list[str]:
    lines = (shared / "problems/duplicate-pairs.jsonl").read_text(encoding="utf-8").splitlines()
    pairs = [json.loads(line) for line in lines]
    settings = unsolved.Settings()
    vectors = embed((pair[side] for pair in pairs for side in "ab"), settings.embedding_model)
    counts: Counter[tuple[bool, str]] = Counter()
    for pair in pairs:
        a, b = pair["a"], pair["b"]
        cosine = float(vectors[a] @ vectors[b])
        wordings = Wording("a", a, a), Wording("b", b, b)
        likeness, _ = judge(*wordings, cosine, cosine, settings.duplicate_threshold) or (None, "")
        linked = cosine > settings.related_threshold or set(names_in(a)) & set(names_in(b))
        outcomes = {Likeness.SAME: "dropped", Likeness.DOUBTFUL: "doubtful"}
        counts[pair["same"], outcomes.get(likeness, "related" if linked else "missed")] += 1
    for same, name in ((True, "same problem"), (False, "distinct problems")):
        row = [counts[same, outcome] for outcome in ("dropped", "doubtful", "related", "missed")]
        print(f"| {name} | {sum(row)} | {' | '.join(map(str, row))} |")
    return (
        ["distinct pairs were dropped"]
        if counts[False, "dropped"] > MOST_DISTINCT_PAIRS_DROPPED
        else []
    )


def regressions(figures: dict[str, list[float]], page: str) -> list[str]:
    """Compare figures with the first numbers in their rows of the docs' tables."""
    faults = []
    for name, values in figures.items():
        row = re.search(rf"^\| `{name}` \|(.*)", page, re.M)
        stated = [float(number) for number in re.findall(r"\d\.\d{3}", row[1])] if row else []
        if len(stated) < len(values):
            faults.append(f"the docs do not give {name}")
        faults += [
            f"{name} is {value}; the docs say {promised}"
            for value, promised in zip(values, stated, strict=False)
            if (value or 0) < promised - TOLERANCE
        ]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    shared = parser.parse_args().shared.absolute()
    if not (shared / "corpus/gold").is_dir():
        print(f"Skipped: there is no labelled corpus in {shared}")
        return
    with tempfile.TemporaryDirectory() as folder:
        copies = second_copies(shared, Path(folder))
        figures, faults = extraction(shared, Path(folder))
        figures |= copies
        faults += distinct_problems(shared, Path(folder)) + labelled_pairs(shared)
    for name, values in figures.items():
        print(f"| `{name}` | {' | '.join(f'{value or 0:.3f}' for value in values)} |")
    faults += regressions(figures, (ROOT / "docs/quality.md").read_text(encoding="utf-8"))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
