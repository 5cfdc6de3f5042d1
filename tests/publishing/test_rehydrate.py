import json
from pathlib import Path

import pyarrow.parquet
import pytest
from helpers import QUESTIONS, pdf, rows_of, write_rows
from services import files

import unsolved
from unsolved.pipeline.desk import Desk
from unsolved.store.db.connection import transaction
from unsolved.store.problems import decisions

pytestmark = pytest.mark.usefixtures("in_process")

TEXTS = ("original_question", "self_contained_problem", "context", "status_search_result")
DEFINED = (
    "A graph is called snug if each of its edges lies in exactly two triangles.",
    "Question 1 (Solved). Is every snug graph with at least ten vertices Hamiltonian?",
    "We answer Question 1 in the negative in this paper.",
)


def table(folder):
    return pyarrow.parquet.read_table(f"{folder}/data/train.parquet").to_pylist()


def texts(rows):
    return [
        [*(row[name] for name in TEXTS), [e["snippet"] for e in json.loads(row["status_evidence"])]]
        for row in rows
    ]


@pytest.fixture
def withheld(in_process, services, monkeypatch):
    """A dataset with no text, of a paper that was read with its TeX and of one that has none."""
    monkeypatch.setenv("UNSOLVED_OPEN_LICENSES", "cc0")
    services.publish("2603.00001", "Primes and cycles", *QUESTIONS[:2])
    services.publish("2603.00002", "Snug", contents=(pdf("Snug", "Ann Writer", *DEFINED), None))
    unsolved.mine(["2603.00001", "2603.00002"])
    assert unsolved.export("set/", everything=True).with_text == 0
    services.requests.clear()
    return unsolved.problems()


def test_text_comes_back_from_the_quoted_version(withheld, command, services):
    assert withheld[2]["context"] and json.loads(withheld[2]["status_evidence"])
    assert not any(
        words in str(table("set")) for words in ("two triangles", "Hamiltonian", "sum of")
    )
    services.publish("2603.00001", "Primes and cycles", QUESTIONS[3])
    Path("unsolved.duckdb").unlink()
    services.fail("pdf/2603.00002", *[(503, "")] * 20)
    status = command("rehydrate", "set")[0]
    assert (status, len(rows_of("set-rehydrated/not-rebuilt.jsonl"))) == (3, 1)
    services.faults.clear()
    assert command("rehydrate", "set")[0] == 0
    assert texts(table("set-rehydrated")) == texts(withheld)
    assert len(services.asked("2603.00001v1")) == 2  # its PDF and its TeX, in the first run
    unsolved.mine("2603.00002")
    status, printed = command("export", "set-rehydrated/", "--all")
    assert status == 2 and "holds withheld text" in printed
    assert "Do not pass this copy on" in Path("set-rehydrated/README.md").read_text()
    assert {row["original_question"] for row in table("set")} == {None}
    for wrong in (["set", "set/full"], ["set", "."], ["nothing"], ["set", "--papers", "none"]):
        assert command("rehydrate", *wrong)[0] == 2


def test_moved_text_is_found_and_changed_text_is_not(withheld, command, services):
    version = services.papers["2603.00001"].versions[0]
    changed = QUESTIONS[1].replace("twice", "three")
    version.pdf, version.source = files("Primes and cycles", QUESTIONS[4], QUESTIONS[0], changed)
    assert command("rehydrate", "set", "full")[0] == 1
    assert [row["original_question"] for row in table("full")][:2] == [QUESTIONS[0], None]
    (gap,) = rows_of("full/not-rebuilt.jsonl")
    assert (gap["id"], "hash" in gap["cause"]) == (withheld[1]["id"], True)


def test_what_cannot_be_rebuilt_is_listed(withheld, command, services, settings, server):
    key, reworded = (
        withheld[0]["id"],
        "Decide Goldbach's old guess about adding up a pair of primes.",
    )
    with transaction(settings) as connection:
        stamp = decisions.stamp(connection, [key])
    edit = decisions.Decision("edit", key, None, {"statement": reworded})
    Desk(settings, "ann").decide([edit], [key], stamp)
    Path("papers").mkdir()
    Path("papers/a.pdf").write_bytes(pdf("Local", "Ann Writer", f"Question 1. {QUESTIONS[5]}"))
    services.pages["/b.pdf"] = 200, pdf("Remote", "Ann Writer", f"Question 1. {QUESTIONS[7]}")
    unsolved.mine(["papers", f"{server.url}/b.pdf"])
    unsolved.import_file(write_rows("rows.jsonl", [{"text": QUESTIONS[6]}]))
    unsolved.export("set/", everything=True)
    assert "Goldbach" not in str([row["recipe"] for row in table("set")])
    done = json.loads(
        command("rehydrate", "set", "--papers", "papers", "--json")[1].split("\n[")[0]
    )
    assert (done["withheld"], done["rebuilt"], len(services.asked("b.pdf"))) == (6, 3, 1)
    edited, imported, remote = done["gaps"]
    assert (edited["id"], edited["columns"]) == (key, ["self_contained_problem"])
    assert "imported" in imported["cause"] and "not on arXiv" in remote["cause"]


def test_damaged_dataset(withheld, command):
    file = Path("set/data/train.parquet")
    rows, schema = table("set"), pyarrow.parquet.read_schema(file)
    rows[0]["recipe"] = '{"format": 2}'
    rows[2]["recipe"] = rows[2]["recipe"].replace("Problem: ", "Theorem: ")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), file)
    status, printed = command("rehydrate", "set")
    assert (status, "newer release" in printed, "the right hash" in printed) == (1, True, True)
    assert [bool(row["self_contained_problem"]) for row in table("set-rehydrated")] == [0, 1, 0]
    file.write_text("version 1 of a pointer")
    assert "git lfs pull" in command("rehydrate", "set")[1]


def test_a_dataset_that_was_saved_again_and_packed_on_a_mac(withheld, command):
    # With no schema, as from pandas, an empty column gets the type null.
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(table("set")), "set/data/train.parquet")
    Path("set/data/._train.parquet").write_bytes(b"\0\5\26\7")
    assert command("rehydrate", "set")[0] == 0
    assert texts(table("set-rehydrated")) == texts(withheld)
