import math
import tarfile
from dataclasses import replace

import pytest
from helpers import QUESTIONS, ROOT, write_rows

import unsolved
from unsolved import Filter
from unsolved.pipeline.desk import Desk
from unsolved.records import Origin, Subject, Work
from unsolved.store.db.connection import rows, transaction
from unsolved.store.problems import decisions
from unsolved.store.problems.decisions import Decision
from unsolved.store.query import word_index, word_scores, word_search
from unsolved.store.works import catalog, tags
from unsolved.text.search_terms import terms_in

FINDS = {
    "ring": "ring",
    "RINGS": "ring",
    "Guth": "ring",
    "Luczak": "ring",
    "Kohn's": "colouring",
    "kohn": "colouring",
    "erdos": "colouring",
    r"Erd\H{o}s": "colouring",
    "colorings of the plane": "colouring",
    "union closed": "closed union",
    '"union closed"': "union",
    "“union closed families”": "union",
    "union-closed": "union",
    '"closed union"': "",
    "Möbius nonseparating": "closed",
    "non-real": "long",
    "ζ": "long",
    "vertex": "graph",
    '"graph theory" odd': "graph",
    "planar ring": "",
    "'); DROP TABLE words; --": "",
    "?!": "",
    "arXiv:1312.1278v2 [math.AC]": "ring",
    "https://arxiv.org/abs/math.CO/0601001": "union",
    "https://doi.org/10.1000/abc": "colouring",
    "10.48550/arXiv.1312.1278": "ring",
}


def found(query, **more):
    return [record["source_id"] for record in unsolved.search(query, by="words", **more)]


def test_words_and_ids(ids, settings):
    keys = {problem_id: key for key, problem_id in ids.items()}
    with transaction(settings) as store:
        results = {query: word_search.ranked(store, Filter(), query, 10) for query in FINDS}
        assert word_search.ranked(store, Filter(), ids["union"][:8], 10) == [ids["union"]]
    assert {q: " ".join(sorted(map(keys.get, got))) for q, got in results.items()} == FINDS
    assert [record["source_id"] for record in unsolved.search("1312.1278")] == ["ring"]


def test_the_score_is_bm25(ids, settings):
    assert found("planar") == ["graph", "long"]
    with transaction(settings) as store:
        lengths = dict(store.execute("SELECT problem_id, length FROM indexed").fetchall())
        best = max(
            row["score"] for row in rows(store, *word_scores.scores(terms_in("planar"), "w"))
        )
    relative = lengths[ids["graph"]] * len(lengths) / sum(lengths.values())
    rarity = math.log(1 + (6 - 2 + 0.5) / (2 + 0.5))
    assert best == pytest.approx(rarity * 2 / (2 + 1.2 * (0.25 + 0.75 * relative)))


def test_a_filter_that_drops_the_best_matches(ids, monkeypatch):
    monkeypatch.setattr(word_search, "_SPARE", 1)
    assert found("planar", where=Filter(paper="zeros"), limit=1) == ["long"]


def test_the_command(ids, command):
    long = ["planar", "graph", *(f"w{n}" for n in range(49))]
    assert ids["graph"] in command("search", *long)[1]  # by its meaning
    status, printed = command("search", "planar", "--by", "words", "--oneline")
    assert (status, [line.split()[0] for line in printed.splitlines()]) == (
        0,
        [ids["graph"], ids["long"]],
    )
    assert "the nearest: Noetherian" in command("search", "noetherain", "--by", "words")[1]
    status, printed = command("search", "--by", "words", *long)
    assert status == 2 and "at most 50" in printed


def test_it_follows_every_change(ids, settings, command, monkeypatch):
    monkeypatch.setattr(word_index, "_RUN", 20)  # so that both tables have rows
    desk, key = Desk(settings, "ann"), ids["ring"]
    with transaction(settings) as store:
        stamp = decisions.stamp(store, [key])
    edit = Decision("edit", key, None, {"statement": "Is each semiring tame?", "tag": "quivers"})
    effect = desk.decide([edit], [key], stamp)
    assert found("tame quiver") == ["ring"]
    desk.undo(effect.action)
    assert found("tame") == []

    unsolved.import_file(write_rows("more.jsonl", [{"id": "knot", "text": QUESTIONS[5]}]))
    with transaction(settings) as store:
        facts = replace(
            catalog.metadata_of(store, "1312.1278"), title="Zebras", arxiv_id="1312.1278"
        )
        catalog.save(store, Work(facts, Origin.ARXIV, "1312.1278"))
    assert [found(words) for words in ("unknot", "zebra", "dimension")] == [["knot"], ["ring"], []]

    copy = unsolved.Settings(db=unsolved.backup("copy.duckdb"))
    assert command("forget", "1312.1278")[0] == 0
    assert (found("zebra"), found("zebra", settings=copy)) == ([], ["ring"])
    assert command("forget", "--undo", "1312.1278")[0] == 0
    assert found("zebra") == ["ring"]
    assert command("forget", "1312.1278", "--purge")[0] == 0
    with transaction(settings) as store:
        assert rows(store, "FROM words WHERE stem = 'noetherian'") == []
    assert found("planar") == ["graph", "long"]


def test_an_old_store_is_searched_and_follows_a_new_tag(settings):
    with tarfile.open(ROOT / "tests/released/08d6e31/store.tar.xz") as archive:
        archive.extractall(filter="data")
    record = next(
        record
        for record in unsolved.problems(where=Filter(states=["accepted"]))
        if record["page"] and record["engine"] == "builtin" and not record["reviewed_at"]
    )
    word = max(filter(str.isalpha, record["original_question"].split()), key=len)
    assert record["id"] in [hit["id"] for hit in unsolved.search(word, by="words")]
    with transaction(settings) as store:
        tags.replace(store, record["paper_id"], {record["id"]: Subject("Area", "Field", "operads")})
    assert [hit["id"] for hit in unsolved.search("operad", by="words")] == [record["id"]]
