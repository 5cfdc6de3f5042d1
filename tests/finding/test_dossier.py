import json
from datetime import date
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from helpers import QUESTIONS, pdf

import unsolved
from unsolved import Filter
from unsolved.pipeline.desk import Desk
from unsolved.review.server import application

TITLE = "Colourings and cycles of ladders"
ASKED = f"Question 1. {QUESTIONS[1]}"
KNOWN = "Sato proved this for planar graphs."
CITED = "References", f"[1] A. Writer, {TITLE}, 2020."

pytestmark = pytest.mark.usefixtures("in_process")


def cited_by(services, arxiv_id, *later):
    data = [{"citingPaper": {"title": "Later", "externalIds": {"ArXiv": key}}} for key in later]
    services.pages[f"/scholar/paper/ARXIV:{arxiv_id}/citations"] = 200, {"data": data}


def test_from_nobody_has_looked_to_a_later_claim(services, command, settings):
    lead = "The following question was posed by Miller."
    papers = {
        "2003.00001": (TITLE, date(2020, 3, 1), lead, ASKED, KNOWN, f"Question 2. {QUESTIONS[5]}"),
        "1901.00001": ("An early survey <b>", date(2019, 1, 1), lead, ASKED, KNOWN),
        "2603.00002": ("Later", date(2026, 3, 1), "We answer Question 1 of [1].", *CITED),
    }
    for key, (title, day, *text) in papers.items():
        services.publish(
            key, title, submitted=day, contents=(pdf(title, "Ann Writer", *text), None)
        )
    unsolved.mine(["2003.00001", "1901.00001"])
    twice, once = unsolved.problems(where=Filter(paper="2003.00001", sort="papers"))
    assert (twice["paper_count"], once["paper_count"]) == (2, 1)
    printed = command("show", twice["id"][:8])[1]
    for part in ("Attributed to Miller", KNOWN, "2019-01-01  An early survey", "Nobody has looked"):
        assert part in printed

    cited_by(services, "2003.00001", "2603.00002")
    cited_by(services, "1901.00001")
    status, printed = command("recheck", twice["id"])
    assert status == 0 and "We answer Question 1" in printed
    assert "from 2003.00001 through Semantic Scholar: 1 citing paper, 1 read in full" in printed
    shown = json.loads(command("show", twice["id"], "--json")[1])
    assert (shown["paper_count"], shown["dossier"]["paper_count"]) == (3, 3)
    assert [claim["paper_id"] for claim in shown["dossier"]["later"]] == ["2603.00002"]
    assert [r["paper_count"] for r in unsolved.problems(where=Filter(sort="papers"))] == [3, 3, 1]
    assert "None that was read says" in command("show", once["id"])[1]

    client = TestClient(application(Desk(settings, "ann"), None), "http://127.0.0.1:8765")
    page = client.get(f"/problem/{twice['id']}").text.split('id="dossier"')[1]
    for part in ("Attributed to Miller", KNOWN, "survey &lt;b&gt;", "Semantic Scholar"):
        assert part in page


def test_a_search_that_cannot_be_made_is_not_recorded(services, command):
    Path("a.pdf").write_bytes(pdf(TITLE, "Ann Writer", ASKED))
    unsolved.mine("a.pdf")
    (record,) = unsolved.problems()
    status, printed = command("recheck", record["id"])
    assert status == 1 and "no paper on arXiv has its title" in printed
    services.publish("2003.00001", TITLE, QUESTIONS[1])
    status, printed = command("recheck", record["id"])
    assert status == 1 and "not yet indexed" in printed
    assert unsolved.dossier(record["id"]).searches == ()
    cited_by(services, "2003.00001")
    assert command("recheck", record["id"])[0] == 0
    assert unsolved.dossier(record["id"]).searches[0].listed == 0
    assert command("recheck", "nothing")[0] == 2
