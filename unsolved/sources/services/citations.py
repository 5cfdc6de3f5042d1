"""List the later papers that cite a work: from Semantic Scholar, else OpenAlex, else zbMATH."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import quote

from unsolved.records import Copy, Metadata, Origin, OutageError, Work
from unsolved.sources.locators import value_of
from unsolved.sources.net.endpoints import OPENALEX, SEMANTIC_SCHOLAR, ZBMATH, Service
from unsolved.sources.net.http import Reply, UnreachableError, Web
from unsolved.sources.services import openalex, zbmath
from unsolved.sources.services.fields import dig, text, texts

_MOST = 1000


@dataclass(frozen=True)
class Citation:
    work: Work
    passages: tuple[str, ...] = ()  # in which it cites the earlier work


@dataclass(frozen=True)
class Listing:
    services: tuple[str, ...]  # that have the work, and answered
    citations: list[Citation]


def citations(web: Web, aliases: Sequence[str]) -> Listing | None:
    """Return None if no service has the work yet; raise OutageError if one that may is down."""
    keys = dict(alias.split(":", 1) for alias in sorted(aliases, reverse=True))
    asks: dict[Service, Callable[[Web, dict[str, str]], list[Citation] | None]] = {
        SEMANTIC_SCHOLAR: semantic_scholar,
        OPENALEX: _openalex,
        ZBMATH: _zbmath,
    }
    outage, answered = None, []
    for service, ask in asks.items():
        try:
            found = ask(web, keys)
        except OutageError as error:
            if not (service is SEMANTIC_SCHOLAR and is_for_lack_of_a_key(web, error)):
                outage = outage or error
            continue
        answered += [service.name] if found is not None else []
        if found:
            return Listing(tuple(answered), found)
    if outage and not answered:
        raise outage
    return Listing(tuple(answered), []) if answered else None


def is_for_lack_of_a_key(web: Web, error: OutageError) -> bool:
    """Semantic Scholar turns away most requests that have no key, on its best days too."""
    return not (web.settings.semantic_scholar_key or isinstance(error, UnreachableError))


def semantic_scholar(web: Web, keys: dict[str, str], most: int = _MOST) -> list[Citation] | None:
    def read(reply: Reply) -> dict[str, Any]:
        return {} if reply.status == 404 else reply.ok().json()

    scheme = next((scheme for scheme in ("arxiv", "doi") if scheme in keys), None)
    if not scheme:
        return None
    paper = f"{scheme.upper()}:{quote(keys[scheme])}"
    url = f"{web.settings.semantic_scholar_url}/paper/{paper}/citations"
    key = web.settings.semantic_scholar_key.get_secret_value()
    fields = "contexts,title,authors,externalIds,openAccessPdf"
    items: list[Any] = []
    offset = 0
    while True:
        params: dict[str, str | int] = {"fields": fields, "offset": offset, "limit": min(most, 100)}
        page = web.ask(SEMANTIC_SCHOLAR, url, read, params, {"x-api-key": key} if key else {})
        items += page.get("data") or []
        if not offset < (page.get("next") or 0) < most:
            return [_citation(item) for item in items] if page or items else None
        offset = page["next"]


def _citation(item: dict[str, Any]) -> Citation:
    paper = item.get("citingPaper") or {}
    arxiv_id = value_of("arxiv", text(dig(paper, "externalIds", "ArXiv")))
    doi = value_of("doi", text(dig(paper, "externalIds", "DOI")))
    authors = texts(dig(author, "name") for author in paper.get("authors") or [])
    metadata = Metadata(text(paper.get("title")), authors, arxiv_id, doi=doi)
    copies = tuple(map(Copy, texts([dig(paper, "openAccessPdf", "url")])))
    locator = arxiv_id or doi or text(paper.get("paperId")) or ""
    work = Work(metadata, Origin.DOCUMENT, locator, copies=copies)
    return Citation(work, texts(item.get("contexts") or []))


def _openalex(web: Web, keys: dict[str, str]) -> list[Citation] | None:
    dois = [keys.get("doi"), "arxiv" in keys and f"10.48550/arxiv.{keys['arxiv']}"]
    lists = [found for doi in dois if doi and (found := openalex.citing(web, doi)) is not None]
    return [Citation(work) for works in lists for work in works] if lists else None


def _zbmath(web: Web, keys: dict[str, str]) -> list[Citation] | None:
    if "zbmath" not in keys:
        return None
    return [Citation(work) for work in islice(zbmath.search(web, f"rf:{keys['zbmath']}"), _MOST)]
