import json
from datetime import date
from pathlib import Path

import pyarrow.parquet
import pytest
from helpers import EXAMPLES, QUESTIONS, pdf, write_rows

import unsolved
from unsolved import Filter
from unsolved.pipeline.desk import Desk
from unsolved.store.db.connection import transaction
from unsolved.store.problems import decisions
from unsolved.store.problems.decisions import Decision

LICENSES = [
    "http://creativecommons.org/licenses/by/4.0/",
    "http://arxiv.org/licenses/nonexclusive-distrib/1.0/",
    "https://creativecommons.org/licenses/by-nc/4.0/",
    "CC0-1.0",
]


@pytest.fixture
def corpus():
    """Eight problems, two to a paper; return their ids."""
    rows = [
        {"text": text, "paper_id": f"p{n // 2}", "license": LICENSES[n // 2], "status": "open"}
        | {"paper_date": f"202{n // 2}-01-01", "question_link": f"https://example.org/{n // 2}"}
        for n, text in enumerate(QUESTIONS)
    ]
    rows[7]["status"] = "solved"
    unsolved.import_file(write_rows("rows.jsonl", rows))
    return [record["id"] for record in unsolved.problems()]


def decide(verdict, key, other=None, **detail):
    settings = unsolved.Settings()
    with transaction(settings) as connection:
        stamp = decisions.stamp(connection, [key])
    Desk(settings, "someone").decide([Decision(verdict, key, other, detail)], [key], stamp)


def exported(**options):
    unsolved.export("out.parquet", **options)
    return pyarrow.parquet.read_table("out.parquet").to_pylist()


def test_filters(corpus):
    decide("accept", corpus[3])
    for where, expected in (
        (Filter(subjects=["number theory"]), [0]),
        (Filter(statuses=["solved"]), [7]),
        (Filter(since=date(2021, 1, 1), until=date(2021, 12, 31)), [2, 3]),
        (Filter(licenses=["CC BY", "cc0"]), [0, 1, 6]),
        (Filter(reviewed=True), [3]),
    ):
        assert [corpus.index(row["id"]) for row in exported(where=where)] == expected


def test_split_keeps_papers_and_related_problems_together(corpus):
    rows = [
        {"text": f"Does the Collatz conjecture hold for {text}", "paper_id": f"q{n}"}
        for n, text in enumerate(QUESTIONS)
    ]
    unsolved.import_file(write_rows("more.jsonl", rows[:4]))
    plain, found = exported(everything=True), exported(everything=True, split="a=1,b=1")
    sides = {row["id"]: row.pop("split") for row in found}
    assert (found, set(sides.values())) == (plain, {"a", "b"})
    for row in found:
        near = [link["id"] for link in row["related"]]
        near += [other["id"] for other in found if other["paper_id"] == row["paper_id"]]
        assert {sides[key] for key in near} == {sides[row["id"]]}
    assert len({sides[row["id"]] for row in found if row["paper_id"].startswith("q")}) == 1


def test_dataset_folder_has_text_only_under_open_licences(corpus, command, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    Path("a.pdf").write_bytes(
        pdf("Local", "Ann Writer", "Question 1. Is there an odd perfect number?")
    )
    unsolved.mine("a.pdf")
    command("export", "set/")
    Path("set/data/notes.txt").write_text("mine")
    Path("set/README.md").write_text(Path("set/README.md").read_text() + "Cite us.")
    for _ in range(2):
        status, printed = command("export", "set/", "--split", "0.3", "--release", "v1")
    assert Path("set/README.md").read_text().endswith("Cite us.")
    assert Path("set/data/notes.txt").exists()
    assert command("export", "set/", "--split", "0.9", "--release", "v1")[0] == 2
    assert (status, "3 with text; 5 without" in printed) == (0, True)
    loaded = datasets.load_dataset("set", cache_dir=tmp_path / "cache")
    rows = [row for part in ("train", "test") for row in loaded[part]]
    texts = {row["original_question"] for row in rows}
    assert texts == {None, *QUESTIONS[:2], QUESTIONS[6]}
    assert all(row["id"] and row["question_link"] and row["taxonomy_level_1"] for row in rows)
    assert not any(
        secret in str(rows) for secret in ("rational numbers", "odd perfect", str(tmp_path))
    )
    assert "| cc-by-nc | 2 |" in Path("set/README.md").read_text()
    Path("mine").mkdir()
    Path("mine/README.md").write_text("Mine")
    assert command("export", "mine")[0] == 2


def test_release_lists_what_changed(corpus, command):
    assert unsolved.export("a.csv", release="v1").release.added == sorted(corpus[:7])
    decide("reject", corpus[0], reason="vague")
    decide("edit", corpus[1], tag="cycles")
    kept, copy = corpus[2:4]  # the edited one gives way
    decide("edit", corpus[3], statement=QUESTIONS[2])
    decide("same", kept, copy)
    unsolved.import_file(write_rows("new.jsonl", [{"text": "Is there an odd perfect number?"}]))
    before = Path("a.csv").read_bytes()
    assert command("export", "a.csv", "--release", "v1")[0] == 2
    assert Path("a.csv").read_bytes() == before
    release = unsolved.export("a.csv", release="v2").release
    assert (release.previous, len(release.added), release.removed) == ("v1", 1, [corpus[0]])
    assert (corpus[1] in release.changed, release.merged) == (True, {copy: kept})
    assert json.loads(Path("a.csv.manifest.json").read_text())["release"]["merged"] == {copy: kept}


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
@pytest.mark.slow
def test_export_import_export_loses_nothing(suffix):
    title = "The frames of cubic graphs and their lengths"
    Path("early.pdf").write_bytes(pdf(title, "Ann Writer", f"Question 1. {QUESTIONS[5]}"))
    said = "We answer Question 1 of [1].", "References", f"[1] A. Writer, {title}."
    Path("later.pdf").write_bytes(pdf("Later", "Bob Later", *said))
    unsolved.mine([EXAMPLES, "early.pdf", "later.pdf"])
    plain = [r["id"] for r in unsolved.problems() if r["state"] == "accepted" and not r["related"]]
    decide("reject", plain[0], reason="vague")
    decide("edit", plain[1], status="partially_solved", status_as_of="2026-01-01")
    decide("accept", plain[1])
    first = unsolved.problems()
    assert {r["proposed_status"] for r in first} == {None, "solved"}
    unsolved.export(f"a.{suffix}", everything=True)
    fresh = unsolved.Settings(db="fresh.duckdb")
    assert unsolved.import_file(f"a.{suffix}", fresh).found == len(first)
    for before, after in zip(first, unsolved.problems(fresh), strict=True):
        assert json.loads(after.pop("status_evidence")) == json.loads(before.pop("status_evidence"))
        assert after == before | {"source_id": before["id"]}
    assert unsolved.import_file(f"a.{suffix}").found == 0
    measured = [exported(settings=own, everything=True) for own in (None, fresh)]
    measures = [{row["id"]: row["measures"] for row in rows} for rows in measured]
    assert measures[0] == measures[1] and all(measures[0].values())
    unsolved.mine([EXAMPLES, "early.pdf"], fresh)
    assert unsolved.problem(plain[1], fresh)["open_status"] == "partially_solved"


def test_search(corpus, command):
    def found(*arguments):
        return [
            corpus.index(r["id"]) for r in json.loads(command("search", *arguments, "--json")[1])
        ]

    assert found("GALOIS", "rational", "--by", "words") == [3]
    assert found('"group the Galois"', "--by", "words") == [3]
    assert found("'; DROP TABLE works; %", "--by", "words") == []
    assert found("Goldbach: adding primes")[0] == 0
    assert found("Goldbach: adding primes", "--status", "solved") == [7]
    assert len(unsolved.embeddings()[corpus[0]]) == 384
