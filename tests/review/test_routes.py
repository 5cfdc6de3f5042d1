"""The page's server, without a browser."""

import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from helpers import QUESTIONS, tex, write_questions, write_rows

import unsolved
from unsolved import attempts
from unsolved.pipeline.desk import Desk
from unsolved.publishing.typeset import differences, typeset
from unsolved.records.estimate import wilson
from unsolved.review.highlights import with_gaps, with_words
from unsolved.review.server import application
from unsolved.text.search_terms import terms_in


def client(token=None):
    return TestClient(application(Desk(unsolved.Settings(), "ann"), token), "http://127.0.0.1:8765")


@pytest.fixture
def ids():
    write_questions("a.tex", *QUESTIONS[:2])
    unsolved.mine("a.tex")
    return [record["id"] for record in unsolved.problems()]


def choice(key, verdict, **more):
    html = client().get("/api/card", params={"item": key}).json()["html"]
    return {
        "id": key,
        "verdict": verdict,
        "stamp": re.search('data-stamp="(.*?)"', html)[1],
        **more,
    }


def edit(key, statement, status="open"):
    changes = {"statement": statement, "status": status, "field": "Topology", "tag": "knots"}
    return client().post("/api/decide", json=choice(key, "accept", edit=changes)).json()["action"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\href{javascript:alert(1)}{x}$",
        r'$\style{position:fixed" onclick="x}{y} \color{red" onclick="x}{y}$',
        r"$\text{&lt;script&gt;} </math><script> \frac{$",
        r"$\hspace{99999em} \operatorname{<b>}$",
    ],
)
def test_text_is_never_markup(text):
    for html in (typeset(text), *differences(text, "other")):
        tags = re.findall(r"<[^>]*>", html)
        assert all(
            re.fullmatch(r'</?(m[a-z]+|code)( (?!on|href|style)[a-z]+="[\w. -]{0,12}")*>', t)
            for t in tags
        )
        assert "99999em" not in "".join(tags)


def test_maths_is_typeset_and_differences_are_marked():
    assert "<mfrac>" in typeset(r"Is $\frac{a}{b}$ worth \$1?")
    left, right = differences("Is $2^n$ a bound?", "Is $3^n$ a bound?")
    assert (left.count("<mark>"), right.endswith("</mark> a bound?")) == (1, True)


def test_wilson_interval():
    assert wilson(2, 20) == pytest.approx((0.0279, 0.3010), abs=1e-4)


def test_other_sites_are_turned_away(ids):
    assert client().get("/", headers={"Host": "rebound.example:8765"}).status_code == 403
    foreign = {"Origin": "http://localhost:9"}
    assert (
        client().post("/api/decide", json=choice(ids[0], "accept"), headers=foreign).status_code
        == 403
    )
    assert unsolved.problem(ids[0])["reviewed_at"] is None
    assert "default-src 'self'" in client().get("/").headers["content-security-policy"]
    assert client().get("/file/..%2Funsolved.duckdb.pdf").status_code == 404


def test_token(ids):
    guarded = client(token="secret")
    assert [guarded.get(path).status_code for path in ("/", "/browse?token=é")] == [401, 401]
    assert [guarded.get(path).status_code for path in ("/?token=secret", "/browse")] == [200, 200]


def test_stale_tab_overwrites_nothing(ids):
    stale = choice(ids[0], "accept")
    first = client().post("/api/decide", json=choice(ids[0], "reject", reason="vague")).json()
    assert client().post("/api/decide", json=stale).status_code == 409
    second = client().post("/api/decide", json=choice(ids[0], "accept")).json()
    assert client().post(f"/api/undo/{first['action']}").status_code == 409
    assert client().post(f"/api/undo/{second['action']}").status_code == 200
    assert unsolved.problem(ids[0])["state"] == "rejected"
    history = client().get(f"/problem/{ids[0]}").text
    assert re.findall(r"ann:\s+<strong>(\w+)", history) == ["reject", "accept", "undo"]


def test_verdict_on_one_pair_does_not_make_its_neighbour_stale():
    rows = [{"text": f"If $k>{n}$, {QUESTIONS[7].lower()}"} for n in (2, 3, 4)]
    unsolved.import_file(write_rows("rows.jsonl", rows))
    doubted = unsolved.problems(where=unsolved.Filter(reason="doubtful_duplicate"))
    kept = {record["duplicate_of"] for record in doubted} - {record["id"] for record in doubted}
    choices = [choice(r["id"], "same", other=r["duplicate_of"]) for r in doubted]
    choices.append(choice(kept.pop(), "accept"))
    assert client().post("/api/decide", json=choices[0]).status_code == 200
    assert client().post("/api/decide", json=choices[-1]).status_code == 200


def test_edit_outlives_mining_again_and_can_be_undone(ids):
    action = edit(ids[0], QUESTIONS[5], "partially_solved")
    revised = QUESTIONS[0].replace("integer", "whole number")
    write_questions("a.tex", revised, QUESTIONS[1])
    assert not unsolved.mine("a.tex").failures
    names = "original_question", "self_contained_problem", "open_status", "taxonomy_level_2"
    assert [unsolved.problem(ids[0])[n] for n in names] == [
        revised,
        QUESTIONS[5],
        "partially_solved",
        "Topology",
    ]
    client().post(f"/api/undo/{action}").raise_for_status()
    assert [unsolved.problem(ids[0])[n] for n in names] == [
        revised,
        revised,
        "open",
        "Number Theory",
    ]


def test_edit_goes_through_dedup_even_after_an_upgrade(ids, monkeypatch):
    monkeypatch.setattr("unsolved.pipeline.dedup.dedup._RULES", 999)
    action = edit(ids[0], QUESTIONS[1])
    assert [unsolved.problem(key)["duplicate_of"] for key in ids] == [ids[1], None]
    client().post(f"/api/undo/{action}")
    assert unsolved.problem(ids[0])["duplicate_of"] is None


def test_dropped_passage_leaves_the_context():
    body = "Throughout this paper, all graphs are finite. "
    body += rf"\begin{{question}}{QUESTIONS[1]}\end{{question}}"
    Path("a.tex").write_bytes(tex(body))
    unsolved.mine("a.tex")
    (record,) = unsolved.problems()
    edit(record["id"], QUESTIONS[1])
    assert (len(record["context"]), unsolved.problems()[0]["context"]) == (1, [])


def test_pages_work_when_a_kept_file_is_gone(ids, settings):
    for file in settings.files.iterdir():
        Path(file).unlink()
    for path in ("/", "/spot-check", "/overview", "/browse?q=primes", f"/api/card?item={ids[0]}"):
        assert client().get(path).status_code == 200
    assert client().get("/browse?status=odd").status_code == 400


def test_attempts_are_shown_with_their_flagged_spans_and_stay_text(ids, model):
    text = "<script>x</script> I am stuck at $a + b$, but see arXiv:2401.00001."
    model.habits["solver"] = text
    attempts.attempt(["<b>m</b>"], limit=1)
    attempts.audit()
    listed = client().get(f"/problem/{ids[0]}").text
    assert "abandoned, fake reference, no attempt" in listed
    assert "Attempts" not in client().get(f"/problem/{ids[1]}").text
    whole = client().get(re.search(r'href="(/attempt/\w+)"', listed)[1]).text
    assert '<mark class="fault" title="no attempt, abandoned">I am stuck</mark>' in whole
    assert "no 2401.00001 is known to arXiv" in whole
    assert not re.search("<script>x|<b>m", listed + whole)
    assert client().get("/attempt/none").status_code == 404


def selection(key, words):
    """Return a problem's work, and the span of some words in the text beside it."""
    work = unsolved.problem(key)["paper_id"]
    html = client().get("/api/text", params={"work": work, "item": key}).text
    block = next(line for line in html.split("<p ") if f">{words[0]} <" in line)
    number = int(re.match(r'data-block="(\d+)"', block)[1])
    first, last = (re.search(rf'"(\d+) (\d+)"[^>]*>{re.escape(w)} <', block) for w in words)
    span = [number, int(first[1]), number, int(last[2])]
    return {"work": work, "span": span, "file": re.search(r'data-file="(\w+)"', html)[1]}


def test_a_selection_that_is_not_in_the_paper_is_refused(ids):
    good = selection(ids[0], ["even", "two"])
    whole = choice(ids[0], "accept") | selection(ids[0], ["Is", "numbers?"])
    for route, body, status, cause in (
        ("add", good | {"span": [0, 0, 10**6, 5]}, 400, "not in the paper"),
        ("add", good | {"span": [1, 9, 0, 2]}, 400, "not in the paper"),
        ("add", good | {"file": "0" * 64}, 409, "has changed"),
        ("add", good | {"work": "none"}, 400, "no paper has"),
        ("add", good | {"span": [1]}, 422, "required"),
        ("split", whole, 400, "select the second problem"),
    ):
        reply = client().post(f"/api/{route}", json=body)
        assert (reply.status_code, cause in reply.text) == (status, True), reply.text
    assert len(unsolved.problems()) == 2


def test_an_added_problem_outlives_an_export_an_import_and_mining(ids):
    (key,) = client().post("/api/add", json=selection(ids[1], ["family", "edge"])).json()["added"]
    unsolved.export("all.jsonl", everything=True)
    fresh = unsolved.Settings(db="fresh.duckdb")
    unsolved.import_file("all.jsonl", fresh)
    unsolved.mine("a.tex", fresh)
    names = "original_question", "engine", "state"
    wanted = ["family of cycles that covers each edge", "reviewer", "needs_review"]
    assert [unsolved.problem(key, fresh)[name] for name in names] == wanted


def test_marks_keep_text_as_text_and_part_no_formula():
    assert with_words("Erdős–Gallai's <b> bounds", terms_in("erdos-gallai <b")) == (
        "<mark>Erdős–Gallai&#39;s</mark> &lt;<mark>b</mark>&gt; bounds"
    )
    marked = with_gaps(
        r"Is $\mu(x) < \nu$ for hoops, or $\mu$ a whoop?", [r"$\mu$", "hoop", '"><i>']
    )
    assert re.findall(r'data-term="(.*?)"', marked) == ["hoop", r"$\mu$"]
    assert with_gaps(r"Is $\sin x$ small?", ["$n$"]).count("<mark") == 0


def test_a_forgotten_paper_is_not_shown(ids, command):
    work = unsolved.problem(ids[0])["paper_id"]
    assert "a.tex" in client().get("/papers").text
    assert command("forget", work)[0] == 0
    assert "No paper matches" in client().get("/papers").text
    paths = "/paper", "/api/text"
    assert [client().get(path, params={"work": work}).status_code for path in paths] == [404, 400]
