import shutil
from pathlib import Path

import pytest
from helpers import QUESTIONS, write_questions, write_rows

import unsolved
from unsolved.pipeline.dedup import dedup, index
from unsolved.store.db.connection import transaction
from unsolved.store.problems import decisions

TEXTS = [*QUESTIONS, *(question.replace("?", " in general?") for question in QUESTIONS)]


def add(texts, name="rows.jsonl", **changes):
    settings = unsolved.Settings(**{"exact_search_up_to": 4} | changes)
    rows = [{"id": f"{name}{n}", "text": text} for n, text in enumerate(texts)]
    return unsolved.import_file(write_rows(name, rows), settings)


def states(db="unsolved.duckdb"):
    records = unsolved.problems(unsolved.Settings(db=db))
    return [(r["id"], r["state"], r["duplicate_of"], r["reviewed_at"]) for r in records]


@pytest.fixture
def rebuilds(monkeypatch):
    """Fill a store until it has an index file, and then count how often that is rebuilt."""
    add(TEXTS[:-1])
    add(TEXTS[-1:], "last.jsonl")
    counted, rebuild = [], index.Index._rebuild
    monkeypatch.setattr(index.Index, "_rebuild", lambda *given: counted.append(rebuild(*given)))
    return counted


def test_approximate_index_settles_as_the_exact_one(settings):
    for db, size in (("unsolved.duckdb", 4), ("exact.duckdb", 1000)):
        add(QUESTIONS, db=db, exact_search_up_to=size)
        add(TEXTS, "more.jsonl", db=db, exact_search_up_to=size)
    assert settings.index.exists()
    assert not Path("exact.duckdb.index").exists()
    assert states() == states("exact.duckdb")
    assert {state for _, state, *_ in states()} == {"accepted", "duplicate", "needs_review"}


def test_sound_index_file_is_used_and_caught_up(rebuilds, settings):
    shutil.copy(settings.index, "earlier")
    late = "Is there an odd perfect number?"
    add([late], "late.jsonl")
    shutil.copy("earlier", settings.index)
    assert add([late], "again.jsonl").found == 1
    assert unsolved.stats().states["duplicate"] == 1
    assert not rebuilds


@pytest.mark.parametrize("harm", ["lost", "flipped", "cut", "another store's"])
def test_harmed_index_file_is_rebuilt(rebuilds, settings, harm):
    content = bytearray(settings.index.read_bytes())
    if harm == "lost":
        settings.index.unlink()
    elif harm == "another store's":
        add(TEXTS[:3:-1], db="other")
        add(TEXTS[3::-1], "last.jsonl", db="other")
        shutil.copy("other.index", settings.index)
        rebuilds.clear()
    else:
        content[len(content) // 2] ^= 64
        settings.index.write_bytes(content[: -9 if harm == "cut" else None])
    add(QUESTIONS, "copies.jsonl")
    assert len(rebuilds) == 1
    assert sum(pair["likeness"] == "same" for pair in unsolved.pairs()) == len(QUESTIONS)


@pytest.mark.slow
def test_another_embedding_model_compares_again_and_keeps_decisions(settings):
    add([*QUESTIONS[:2], *QUESTIONS[:2]])
    (first, _) = [(key, other) for key, state, other, _ in states() if state == "duplicate"]
    with transaction(settings) as connection:
        decisions.record(connection, "tester", [decisions.Decision("distinct", *first)])
    before, vectors = states(), unsolved.embeddings()
    other = {"embedding_model": "sentence-transformers/all-MiniLM-L12-v2"}
    assert "compared again" in add([*QUESTIONS[:2], *QUESTIONS[:2]], **other).notices[0]
    assert states() == before
    assert unsolved.stats().states == {"accepted": 3, "duplicate": 1}
    assert all((vectors[key] != new).any() for key, new in unsolved.embeddings().items())


def test_model_that_cannot_be_loaded_discards_nothing():
    add(TEXTS)
    Path("broken").mkdir()
    before = unsolved.pairs(), len(unsolved.embeddings())
    assert "cannot be loaded" in add(TEXTS, embedding_model="./broken").stopped
    assert (unsolved.pairs(), len(unsolved.embeddings())) == before


def test_comparing_again_goes_on_where_it_was_stopped(monkeypatch):
    add(TEXTS, db="clean", duplicate_threshold=0.97)
    add(TEXTS)
    update, steps = dedup.Dedup.update, []

    def stop_at_third(*given):
        steps.append(given)
        if len(steps) == 3:
            raise KeyboardInterrupt
        update(*given)

    monkeypatch.setattr(dedup, "_STEP", 5)
    monkeypatch.setattr(dedup.Dedup, "update", stop_at_third)
    assert add(TEXTS, duplicate_threshold=0.97).stopped
    assert not add(TEXTS, duplicate_threshold=0.97).stopped
    assert sum(len(changed) for _, _, changed, *_ in steps) == len(TEXTS) + 5  # one step again
    assert states() == states("clean")


@pytest.mark.slow
def test_documents_stored_together_are_stored_as_one_by_one():
    for number in range(5):
        write_questions(f"{number}.tex", *QUESTIONS[number : number + 2])
    shutil.copy("3.tex", "5.tex")
    assert unsolved.mine(".", unsolved.Settings(db="together")).unchanged == 1
    for number in range(6):
        unsolved.mine(f"{number}.tex")
    assert unsolved.problems() == unsolved.problems(unsolved.Settings(db="together"))
