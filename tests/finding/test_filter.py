import json
from datetime import UTC, date, datetime, timedelta

import pytest
from fastapi.testclient import TestClient
from helpers import rows_of

import unsolved
from unsolved import Filter
from unsolved.agents.subjects import FIELDS
from unsolved.pipeline.desk import Desk
from unsolved.records.errors import NoMatchWarning
from unsolved.review.server import application
from unsolved.store.db.connection import rows, transaction
from unsolved.store.query import filters, misses
from unsolved.store.query.subject_codes import STAND_INS
from unsolved.text.words import word_list

TODAY = datetime.now(UTC).date()


def test_each_part(ids, settings):
    cases = [
        (Filter(subjects=["math.ac"]), "ring"),
        (Filter(subjects=["05C15", "13-XX"]), "colouring ring"),
        (Filter(subjects=["05Cxx"]), "colouring graph"),  # the second by its tag: it has no code
        (Filter(subjects=["math.A"]), ""),
        (Filter(authors=["guth"]), "ring"),
        (Filter(authors=["Guth, L."]), "ring"),
        (Filter(authors=["Guth L."]), "ring"),
        (Filter(authors=["Guth LD"]), "ring"),
        (Filter(authors=["Mary Guth"]), ""),
        (Filter(authors=["G. Guth"]), ""),
        (Filter(authors=["Paul Erdos", "luczak"]), "colouring ring"),
        (Filter(authors=["(.*"]), ""),
        (Filter(ids=[ids["ring"][:6].upper(), "union"]), "ring union"),
        (Filter(paper="doi:10.1000/abc"), "colouring"),
        (Filter(search="planar", added_since=TODAY), "graph long"),
        (Filter(added_since=TODAY + timedelta(1)), ""),
        (Filter(search="1312.1278"), "ring"),
        (Filter(since=date(2010, 1, 1), search="colours"), "colouring"),
    ]
    with transaction(settings) as store:
        for wanted, keys in cases:
            found = sorted(row["source_id"] for row in rows(store, *filters.problems(wanted)))
            assert " ".join(found) == keys, wanted


def test_an_imported_row_is_shown_by_its_own_id(ids):
    assert unsolved.problem("ring")["id"] == ids["ring"]


def test_a_paper_by_a_plainly_typed_title_or_a_completed_path(ids, settings):
    with transaction(settings) as store:
        store.execute("""UPDATE works SET title = 'On Erdős–Łuczak degrees' WHERE id = 'degrees';
            CREATE TEMP TABLE readings AS SELECT 'degrees' AS work_id, '/a/b/c.pdf' AS source""")
        for paper in ("Erdos-Luczak", "erdős–łuczak", "./b/c.pdf"):
            found = rows(store, *filters.problems(Filter(paper=paper)))
            assert [row["source_id"] for row in found] == ["graph"], paper


def test_codes_stand_for_subjects_that_exist():
    topics = word_list("unsolved.agents", "subjects.txt")
    known = {*FIELDS, *(topic.split(" / ")[1] for topic in topics)}
    assert {name for names in STAND_INS.values() for name in names} <= known


def test_a_value_that_matches_nothing_gets_the_near_ones(ids, settings):
    wanted = Filter(["math.CO", "math.DC"], authors=["Gutth"], paper="Geodesix", search="planer")
    with transaction(settings) as store:
        subject, author, paper, word = misses.warnings_for(store, wanted)
    assert "'math.DC'" in subject and "math.DG" in subject
    assert ("Larry Guth" in author, "Geodesics" in paper, "planar" in word) == (True,) * 3
    with pytest.warns(NoMatchWarning, match="graph theory"):
        assert unsolved.problems(where=Filter(subjects=["grpah theory"])) == []


def test_values_joined_by_commas_get_a_hint(ids, command):
    hint = "for several, repeat the option"
    assert hint in command("show", "--subject", "math.CO, math.DG")[1]
    assert hint not in command("show", "--author", "Gutth, Lary")[1]


def test_the_commands_and_the_page_agree(ids, command, settings):
    flags = "--author", "Guth", "--author", "Erdos", "--added-since", TODAY, "--sort", "date"
    wanted = [ids["colouring"], ids["ring"]]
    for start in (["show"], ["search", "is", "--by", "words"]):
        assert [r["id"] for r in json.loads(command(*start, *flags, "--json")[1])] == wanted
    assert command("export", "out.jsonl", *flags)[0] == 0
    assert [row["id"] for row in rows_of("out.jsonl")] == wanted
    client = TestClient(application(Desk(settings, "ann"), None), "http://127.0.0.1:8765")
    page = client.get(f"/browse?author=Guth&author=Erdos&added_since={TODAY}&sort=date&since=").text
    assert sorted((key for key in ids.values() if key in page), key=page.index) == wanted
    assert "nearest: Larry Guth" in client.get("/browse?author=Gutth").text
    assert client.get("/browse?sort=best").status_code == 400
    assert "Warning: no problem has the subject '99Z'" in command("show", "--subject", "99Z")[1]
    assert command("show", "--since", "2021-01-01", "--until", "2020-01-01")[0] == 2


def test_a_name_that_many_share_relates_each_to_the_first_twenty(ids, settings):
    with transaction(settings) as store:
        store.execute(f"""
            CREATE TEMP TABLE copies AS SELECT 'c' || i AS id FROM range(100, 130) t(i);
            INSERT INTO problems SELECT id, 'degrees', NULL FROM copies;
            INSERT INTO states SELECT id, 1, if(id = 'c101', 'rejected', 'accepted'), [], NULL, NULL
                FROM copies;
            INSERT INTO revisions SELECT r.* REPLACE (id AS problem_id, ['A name'] AS names)
                FROM copies, revisions r WHERE problem_id = '{ids["graph"]}';
            INSERT INTO pairs VALUES ('c100', 'c129', 0.85, 'related', '', NULL)""")
    related = unsolved.problem("c100")["related"]
    assert related[0] == {"id": "c129", "reasons": ["near", "same_name"], "similarity": 0.85}
    assert [link["id"] for link in related[1:]] == [f"c{n}" for n in range(102, 121)]
