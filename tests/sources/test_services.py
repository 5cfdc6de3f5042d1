"""The services' real responses, replayed, and their paging."""

from contextlib import closing
from datetime import date

import pytest
from services import MONDAY, feed

from unsolved.records import OutageError, UnreadableError
from unsolved.sources.net.http import Web
from unsolved.sources.services import arxiv_api, arxiv_oai, citations, crossref, openalex, zbmath


@pytest.fixture
def web(settings):
    with closing(Web(settings)) as client:
        yield client


def publish(services, count):
    for number in range(count):
        services.publish(f"2603.{number:05}", "Ladders", contents=(b"%PDF-", None))


def listed(web):
    pages = arxiv_oai.changes(web, "math", MONDAY)
    return {work.metadata.arxiv_id for page in pages for work in page.works}


def test_real_oai_pages(web, services, recorded):
    names = (
        "list_records_with_token",
        "bad_resumption_token",
        "list_records_with_token",
        "list_records_last_page",
    )
    services.fail("oai", *(recorded(f"arxiv_oai/{name}.xml") for name in names))
    first, _, last = arxiv_oai.changes(web, "cs.LG", date(2026, 10, 19))
    paper = last.works[0].metadata
    assert (paper.arxiv_id, paper.version, paper.published) == ("1806.06100", 2, date(2026, 10, 21))
    assert (len(paper.authors), paper.categories[0], first.today) == (
        5,
        "cs.LG",
        date(2026, 10, 25),
    )
    assert services.requests[0].query["set"] == "cs:cs:LG"
    assert services.requests[1].query == {"verb": "ListRecords", "resumptionToken": first.token}
    services.fail("oai", recorded("arxiv_oai/no_records_match.xml"))
    assert listed(web) == set()


def test_oai_authors_and_accents(web, services):
    authors = r"P\'al Erd\H{o}s (Inst. (a), b), J. M{\"u}ller, Jr. and Y. \c{C}elik"
    services.publish(
        "2603.00001", r"K\"ahler $\hat{a}$ 5% sets", authors=authors, msc="05c15, 11B30 (Primary)"
    )
    paper = arxiv_oai.record(web, "2603.00001").metadata
    assert paper.authors == ("Pál Erdős", "J. Müller, Jr.", "Y. Çelik")
    assert (paper.title, paper.msc) == (r"Kähler $\hat{a}$ 5% sets", ("05C15", "11B30"))


@pytest.mark.parametrize("fault", ["empty", "no records", "cut off", "expired"])
def test_bad_oai_page_in_mid_list_loses_nothing(web, services, fault):
    publish(services, 5)
    reply = {
        "empty": services.oai("<ListRecords/>"),
        "no records": services.oai_error("noRecordsMatch"),
        "cut off": (200, services.oai("<ListRecords/>")[1][:-12]),
        "expired": services.oai_error("badResumptionToken"),
    }[fault]
    services.fail("resumptionToken", reply)
    assert len(listed(web)) == 5
    services.fail("resumptionToken", *[reply] * 20)
    with pytest.raises(OutageError):
        listed(web)


def test_real_api_responses(web, services, recorded):
    names = ("old_id_versioned", "title_is_zero", "empty_unknown_id")
    services.fail("api", *(recorded(f"arxiv_api/{name}.xml") for name in names))
    services.fail("api", recorded("arxiv_api/error_bad_id_400.xml", 400))
    assert arxiv_api.entry(web, "quant-ph/0201082", 1).metadata.version == 1
    assert arxiv_api.entry(web, "2104.12255").metadata.title == "0"
    assert arxiv_api.entry(web, "0000.0000") is None
    with pytest.raises(UnreadableError, match="incorrect id format"):
        arxiv_api.entry(web, "abc")


def test_search_survives_empty_and_short_pages(web, services):
    publish(services, 30)
    services.fail("start=0", (200, "Rate exceeded."), feed(30, []))
    services.fail("start=10", feed(30, []), feed(30, list(services.papers.values())[10:13]))
    found = [work.metadata.arxiv_id for work in arxiv_api.search(web, "ti:ladders", 100)]
    assert found == list(services.papers)


def test_deep_search_goes_on_by_date(web, services, monkeypatch):
    monkeypatch.setattr(arxiv_api, "_DEEPEST", 10)
    publish(services, 15)
    services.fail("submittedDate%3A", feed(6, list(services.papers.values())[9:]))
    assert len(list(arxiv_api.search(web, "ti:ladders", 100))) == 15
    assert "TO 202603021000]" in services.requests[-1].query["search_query"]


def test_real_zbmath_responses(web, services, recorded):
    services.fail("zbmath", recorded("zbmath/structured_search_withheld_titles_2024.json"))
    works = list(zbmath.search(web, "any"))
    assert sum(work.metadata.title is None for work in works) == 2
    assert "unavailable" not in repr(works)
    assert (works[0].locator, works[0].preprints) == ("Zbl 1153.57011", ("0707.2851",))
    services.fail("zbmath", recorded("zbmath/no_results_404.json", 404))
    assert list(zbmath.search(web, "any")) == []
    services.fail("zbmath", recorded("zbmath/unknown_id_200.json"))
    assert zbmath.document(web, "99") is None
    services.fail("zbmath", recorded("zbmath/window_too_large_400.json", 400))
    with pytest.raises(UnreadableError, match="window is too large"):
        list(zbmath.search(web, "any"))


def test_large_zbmath_search_is_split_by_year(web, services, monkeypatch):
    monkeypatch.setattr(zbmath, "_WINDOW", 4)
    monkeypatch.setattr(zbmath, "_PAGE", 2)
    for number in range(9):
        services.index(f"1000.0000{number}", "Ladders", year=2000 + number // 3)
    assert len({work.locator for work in zbmath.search(web, "any")}) == 9
    assert max(int(request.query["page"]) for request in services.requests) == 1


def test_real_openalex_and_crossref_responses(web, services, recorded):
    names = ("work_maths_journal", "work_awkward_doi")
    services.fail("openalex", *(recorded(f"openalex/{name}.json") for name in names))
    services.fail("openalex", recorded("openalex/not_found_404.html", 404))
    free = openalex.by_doi(web, "10.3934/nhm.2009.4.249")
    assert "export-pdf" in free.copies[0].url
    awkward = "10.1890/0012-9658(2006)87[2832:tiopma]2.0.co;2"
    closed = openalex.by_doi(web, awkward)
    assert (closed.paywalled, closed.metadata.doi) == (True, awkward)
    assert services.requests[-1].path.endswith(awkward)
    assert openalex.by_doi(web, "10.1000/none") is None
    services.fail(
        "crossref", recorded("crossref/work.json"), recorded("crossref/not_found_404.txt", 404)
    )
    assert crossref.by_doi(web, "10.1000/a").metadata.authors == ("V. Arya", "T. Turletti")
    assert crossref.by_doi(web, "10.1000/none") is None


def test_real_semantic_scholar_pages(web, services, recorded):
    pages = (recorded(f"semanticscholar/citations_{page}_page.json") for page in ("first", "last"))
    services.fail("scholar", *pages)
    assert len(citations.citations(web, ["arxiv:2603.00001"]).citations) > 100
    assert [request.query["offset"] for request in services.requests] == ["0", "100"]
