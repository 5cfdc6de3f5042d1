"""The pages, and the files and passages that they show."""

from __future__ import annotations

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from unsolved.agents.model.tools import Tools
from unsolved.pipeline import search
from unsolved.publishing.citation import citation
from unsolved.reading.pdf import crop
from unsolved.review import reports, sources
from unsolved.review.parameters import AtDesk, Wanted
from unsolved.review.renderer import page
from unsolved.store.db.connection import transaction
from unsolved.store.models import attempts
from unsolved.store.query import misses, queries, review_log, review_papers, review_queue
from unsolved.store.query.dossier import dossiers
from unsolved.store.query.filters import ANY
from unsolved.store.works import queue
from unsolved.text.search_terms import MOST_WORDS, terms_in

router = APIRouter()

_PAGE_OF_RESULTS = 30
_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}

Start = Annotated[int, Query(lt=10**9)]


@router.get("/")
@router.get("/spot-check")
def review(request: Request, desk: AtDesk, _: Wanted) -> HTMLResponse:
    with transaction(desk.settings) as connection:
        crawl = queue.last_crawl(connection)
    spot = request.url.path != "/"
    return page("review.html", who=desk.who, crawl=crawl, spot=spot, query=request.query_params)


@router.get("/api/find")
def find(desk: AtDesk, work: str, q: str) -> HTMLResponse:
    paper = sources.source_of(desk.settings, work).paper
    passages = Tools(paper, tuple).passages(q.strip(), most=12)
    found = [(paper.quote(passage), paper.span(passage)) for passage in passages]
    file = paper.document.file_hash
    return page("found.html", found=found, term=q.strip(), terms=terms_in(q), file=file)


@router.get("/browse")
def browse(
    request: Request,
    desk: AtDesk,
    wanted: Wanted,
    q: str = "",
    by: search.By = "both",
    start: Start = 0,
) -> HTMLResponse:
    part = _part(start)
    matches = search.page_of_matches(q, wanted, by, part, desk.settings, desk.dedup.index)
    with transaction(desk.settings) as connection:
        found = review_queue.briefly(connection, matches.ids)
        is_known = not wanted.paper or review_papers.any_named(connection, wanted.paper)
        missed = misses.warnings_for(connection, wanted)
        missed += (
            misses.unknown_words(connection, q) if not matches.by_words and by != "meaning" else []
        )
    facts = {"found": found, "matches": matches, "is_known": is_known, "by": by, "missed": missed}
    paging = _paging(request, part, matches.total)
    return page(
        "browse.html",
        who=desk.who,
        terms=terms_in(f"{q} {wanted.search or ''}")[:MOST_WORDS],
        **facts,
        **paging,
    )


@router.get("/papers")
def papers(request: Request, desk: AtDesk, paper: str = "", start: Start = 0) -> HTMLResponse:
    part = _part(start)
    with transaction(desk.settings) as connection:
        found, total = review_papers.named(connection, paper.strip(), part.start, _PAGE_OF_RESULTS)
    return page("papers.html", who=desk.who, found=found, **_paging(request, part, total))


@router.get("/paper")
def one_paper(desk: AtDesk, work: str) -> HTMLResponse:
    with transaction(desk.settings) as connection:
        if not (known := review_papers.work(connection, work)):
            raise HTTPException(404, f"no paper has the id {work}")
        problems = review_papers.problems(connection, work)
    return page("paper.html", who=desk.who, work=known, problems=problems)


@router.get("/problem/{problem_id}")
def problem(desk: AtDesk, problem_id: str) -> Response:
    with transaction(desk.settings) as connection:
        records = queries.records_of(connection, [problem_id])
        if not records:
            ids = review_queue.starting_with(connection, problem_id.lower(), _PAGE_OF_RESULTS)
            if not ids:
                raise HTTPException(404, f"no problem has an id that starts with {problem_id}")
            if len(ids) == 1:
                return RedirectResponse(f"/problem/{quote(ids[0])}", 302)
            found = review_queue.briefly(connection, ids)
            return page("several.html", who=desk.who, start=problem_id, found=found)
        links = {link["id"]: link for link in records[0]["related"]}
        statement = records[0]["self_contained_problem"]
        facts = {
            "related": [
                (row, links[row["problem_id"]])
                for row in review_queue.briefly(connection, list(links))
            ],
            "dossier": dossiers(connection, [problem_id])[problem_id],
            "history": reports.history(connection, problem_id),
            "citation": citation(records[0]),
            "attempts": attempts.of_problem(connection, problem_id, statement),
        }
    return page("problem.html", who=desk.who, record=records[0], **facts)


@router.get("/attempt/{attempt_id}")
def attempt(desk: AtDesk, attempt_id: str) -> HTMLResponse:
    for found, audit in attempts.each(desk.settings, [attempt_id]):
        return page("attempt.html", who=desk.who, attempt=found, audit=audit)
    raise HTTPException(404, "no attempt has that id")


@router.get("/overview")
def overview(desk: AtDesk) -> HTMLResponse:
    with transaction(desk.settings) as connection:
        stats, (checked, wrong) = queries.stats(connection), review_log.spot_checks(connection, ANY)
        nights, cost = review_queue.by_night(connection, 21)
    facts = {"nights": nights, "cost": cost, "checked": checked, "wrong": wrong}
    return page("overview.html", who=desk.who, stats=stats, **facts)


@router.get("/file/{file_hash}.pdf")
def whole_pdf(desk: AtDesk, file_hash: str) -> FileResponse:
    if not (path := sources.pdf_at(desk.settings, file_hash)):
        raise HTTPException(404)
    return FileResponse(path, media_type="application/pdf")


@router.get("/page/{file_hash}/{number}.png")
def page_image(desk: AtDesk, file_hash: str, number: int) -> Response:
    path = sources.pdf_at(desk.settings, file_hash)
    with sources.PDF_LOCK:
        image = path and crop.page_image(path, number)
    if not image:
        raise HTTPException(404)
    return Response(image, media_type="image/png", headers=_FOREVER)


def _part(start: int) -> slice:
    return slice(max(start, 0), max(start, 0) + _PAGE_OF_RESULTS)


def _paging(request: Request, part: slice, total: int) -> dict[str, Any]:
    def at(start: int) -> str:
        return f"?{request.url.include_query_params(start=max(start, 0)).query}"

    return {
        "query": request.query_params,
        "first": part.start + 1,
        "total": total,
        "previous": at(min(part.start, total) - _PAGE_OF_RESULTS) if part.start else None,
        "more": at(part.stop) if part.stop < total else None,
    }
