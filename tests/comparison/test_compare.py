import json
from pathlib import Path

import pytest
from helpers import QUESTIONS, write_rows
from model_server import checked

import unsolved
from unsolved.comparison import compare

THEIRS = [
    {"id": "goldbach", "status": "proved"}
    | {"text": "Every even number larger than 2 can be written as a sum of two primes."},
    {"id": "ternary", "text": "Is every odd integer greater than five the sum of three primes?"},
    {"text": QUESTIONS[5], "status": "open"},
]


@pytest.fixture(autouse=True)
def store(in_process):
    rows = [{"text": QUESTIONS[n], "status": "open"} for n in (0, 4, 5)]
    unsolved.import_file(write_rows("ours.jsonl", rows))
    write_rows("theirs.jsonl", THEIRS)


def matches(done):
    return [[(m.id, m.verdict, m.statuses_disagree) for m in p.matches] for p in done.problems]


def test_matches_and_statuses_and_an_untouched_store(command, settings):
    before = settings.db.read_bytes()
    goldbach, subspace, knot = matches(compare("theirs.jsonl"))
    assert sorted(goldbach) == [("goldbach", "likely", True), ("ternary", "likely", False)]
    assert (subspace, knot) == ([], [("row 3", "same", False)])
    status, printed = command("compare", "theirs.jsonl")
    assert (status, printed.count("no match found")) == (0, 1)
    assert "is open; goldbach (likely) is solved" in printed
    status, printed = command("compare", "theirs.jsonl", "--search", "even", "--most", 1, "--json")
    (problem,) = json.JSONDecoder().raw_decode(printed)[0]["problems"]
    assert len(problem["matches"]) == 1
    assert settings.db.read_bytes() == before


def test_bad_files(command):
    Path("other.csv").write_text("name,kind\na,b\n")
    Path("part.jsonl").write_text(Path("theirs.jsonl").read_text() + "{broken\n")
    for name, status, cause in (
        ("other.csv", 2, "no column is named"),
        ("none.csv", 2, "No such file"),
        ("part.jsonl", 1, "line 4"),
    ):
        found, printed = command("compare", name)
        assert (found, cause in printed) == (status, True)


def test_the_pair_judge_decides(model, command):
    settings, before = unsolved.Settings(model="judge"), unsolved.problems()
    model.habits["judge"] = lambda text: {
        "reason": "by parity",
        "verdict": "distinct" if "odd" in text else "same",
    }
    assert compare("theirs.jsonl", settings, dry_run=True).usage.requests and not model.bodies
    done = compare("theirs.jsonl", settings)
    assert matches(done) == [[("goldbach", "same", True)], [], [("row 3", "same", False)]]
    assert [(m.id, m.reason) for m in done.problems[0].ruled_out] == [("ternary", "by parity")]
    assert (compare("theirs.jsonl", settings).usage.requests, unsolved.problems()) == (0, before)

    model.habits["probe"] = checked
    status, printed = command("compare", "theirs.jsonl", "--model", "weak")
    assert (status, "cannot be the judge" in printed, "ternary" in printed) == (1, True, True)
