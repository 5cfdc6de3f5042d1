"""Make one request to each service and model, and read its reply as a night would."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from os import W_OK, access
from pathlib import Path

from pydantic import BaseModel

from unsolved.llm import replies
from unsolved.llm.requests import Request
from unsolved.llm.server import Server
from unsolved.pipeline.doctor.check import Check
from unsolved.pipeline.faults import contained
from unsolved.records import OutageError, Role, UnsolvedError
from unsolved.settings import Settings
from unsolved.sources import downloads
from unsolved.sources.net.http import Web
from unsolved.sources.services import arxiv_api, arxiv_oai, citations, crossref, openalex, zbmath

# Works that every service has had for years, so that "not found" shows a wrong address.
ARXIV_ID, DOI, TITLE = "math/0211159", "10.2307/2118559", "entropy formula for the Ricci flow"

_SCHOLAR = "Semantic Scholar"
_PROBES: dict[str, tuple[str, Callable[[Web], object]]] = {  # each with its settings
    "arXiv's OAI server": ("arxiv_oai_url", partial(arxiv_oai.record, arxiv_id=ARXIV_ID)),
    "arXiv's query API": ("arxiv_api_url", partial(arxiv_api.entry, arxiv_id=ARXIV_ID)),
    "arXiv's files": ("arxiv_url", partial(downloads.arxiv_pdf, name=ARXIV_ID)),
    "zbMATH": ("zbmath_url", partial(zbmath.titled, title=TITLE)),
    "OpenAlex": ("openalex_url and openalex_key", partial(openalex.by_doi, doi=DOI)),
    "Crossref": ("crossref_url", partial(crossref.by_doi, doi=DOI)),
    _SCHOLAR: (
        "semantic_scholar_url and semantic_scholar_key",
        partial(citations.semantic_scholar, keys={"doi": DOI}, most=1),
    ),
}
_OUTPUT_TOKENS = 2000  # a model may reason before even this answer


class Sum(BaseModel):
    total: int


def checks(settings: Settings, offline: bool) -> Iterator[Check]:
    models = sorted({settings.model_for(role) for role in Role}) if settings.model else []
    if offline:
        for name in (*_PROBES, *(f"model {model}" for model in models)):
            yield Check(name, "skipped", "offline")
        return
    with ExitStack() as stack:
        if not access(settings.db.absolute().parent, W_OK):  # the pace is kept beside the store
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            settings = settings.model_copy(update={"db": Path(folder, "store")})
        web = stack.enter_context(closing(Web(settings, retries=False)))
        for name, (options, probe) in _PROBES.items():
            yield _service(web, name, options, probe)
    for model in models:
        yield _model(settings, model)
    if settings.notify_url:
        yield Check("notify_url", "skipped", "a post would pass for a night's outcome")


def _service(web: Web, name: str, options: str, probe: Callable[[Web], object]) -> Check:
    advice = f"check {options}"
    try:
        with contained(name):
            found = probe(web)
    except UnsolvedError as error:
        if (
            name == _SCHOLAR
            and isinstance(error, OutageError)
            and citations.is_for_lack_of_a_key(web, error)
        ):
            advice = "set semantic_scholar_key; until then --recheck mostly relies on OpenAlex"
            return Check(name, "warning", str(error), advice)
        return Check(name, "failed", str(error), f"try again later; if it lasts, {advice}")
    if not found:
        return Check(name, "failed", "it answers, but does not know a well-known paper", advice)
    return Check(name, "ok", "its reply about a well-known paper was read")


def _model(settings: Settings, model: str) -> Check:
    name, server = f"model {model}", Server(settings, tries=1)
    limit = min(settings.output_tokens, _OUTPUT_TOKENS)
    task = 'Add the numbers. Reply with JSON alone, as in {"total": 0}.'
    request = Request(Role.JUDGE, model, task, (("user", "2 and 3"),), Sum, limit)
    try:
        with contained(name):
            server.check_settings()
            replies.read(server.complete(request, lambda: None), request, Sum)
    except UnsolvedError as error:
        advice = "check the model's name, OPENAI_BASE_URL, OPENAI_API_KEY and structured_output"
        return Check(name, "failed", str(error), advice)
    if model not in settings.prices:
        advice = "add it to prices, or a budget will assume high ones"
        return Check(name, "warning", "it answers in the form asked for, but has no price", advice)
    return Check(name, "ok", "it answers in the form asked for")
