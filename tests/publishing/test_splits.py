import random
from collections import Counter

import pytest
from helpers import QUESTIONS, rows_of, write_rows

import unsolved
from unsolved.store.db.connection import transaction
from unsolved.store.exports import dealing

PARTS = {"train": 0.8, "validation": 0.1, "test": 0.1}

pytestmark = pytest.mark.usefixtures("in_process")


def dealt(sizes, parts, held=()):
    groups = Counter({f"g{n}": size for n, size in enumerate(sizes)})
    counts = Counter(held)
    for group, side in dealing.balanced(groups, parts, Counter(held)).items():
        counts[side] += groups[group]
    return counts


def test_balanced_within_two_points():
    for seed in range(50):
        draw = random.Random(seed)
        sizes = [200, 70, *(draw.randint(1, 12) for _ in range(draw.randint(30, 60)))]
        assert dealing.miss(dealt(sizes, PARTS, {"test": seed % 30}), PARTS) <= 0.02
    assert dealt([3, 3, 2, 2, 2], {"a": 0.5, "b": 0.5}) == {"a": 6, "b": 6}


def add(numbers, pattern="{}", paper="p{}"):
    rows = [{"text": pattern.format(QUESTIONS[n]), "paper_id": paper.format(n)} for n in numbers]
    unsolved.import_file(write_rows("rows.jsonl", rows))


def sides(split="a=1,b=1", **options):
    unsolved.export("out.jsonl", everything=True, split=split, **options)
    return {row["id"]: row["split"] for row in rows_of("out.jsonl")}


def test_released_row_never_changes_side(settings, command):
    add(range(4))
    first = sides(balanced=True, release="v1")
    assert Counter(first.values()) == {"a": 2, "b": 2}
    add(range(4, 8))
    later = sides("a=3,b=1", balanced=True)
    assert (Counter(later.values()), later | first) == ({"a": 6, "b": 2}, later)
    assert sides("a=1,b=99").items() >= first.items()
    with transaction(settings) as connection:  # as in an older store
        connection.execute("UPDATE released SET split = NULL")
    assert sides("a=1,b=99", balanced=True).items() >= first.items()
    status, printed = command("export", "out.jsonl", "--split", "a=1,b=99", "--balanced")
    assert (status, "points off its share" in printed) == (0, True)
    assert "has rows in b" in command("export", "out.jsonl", "--split", "a=1,c=1")[1]
    assert command("export", "out.jsonl", "--balanced")[0] == 2

    add(range(4), "Does the Collatz conjecture hold for {}")  # which joins their papers
    assert "keep their sides" in command("export", "out.jsonl", "--all", "--split", "a=1,b=1")[1]
    rows = rows_of("out.jsonl")
    assert {row["id"]: row["split"] for row in rows}.items() >= first.items()
    assert len({(row["paper_id"], row["split"]) for row in rows}) == 8
