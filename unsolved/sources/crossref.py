"""Crossref's records, for a DOI that OpenAlex does not have yet."""

from __future__ import annotations

from urllib.parse import quote

from unsolved.records import Metadata, Origin, Work
from unsolved.sources.fields import texts, without_markup
from unsolved.sources.http import Reply, Web
from unsolved.sources.services import CROSSREF


def by_doi(web: Web, doi: str) -> Work | None:
    def read(reply: Reply) -> Work | None:
        if reply.status == 404:
            return None
        record = reply.ok().json().get("message") or {}
        people = record.get("author") or []
        metadata = Metadata(
            title=without_markup(next(iter(record.get("title") or []), None)),
            authors=texts(f"{p.get('given') or ''} {p.get('family') or ''}" for p in people),
            doi=doi,
        )
        return Work(metadata, Origin.CROSSREF, doi)

    path = quote(doi).replace("/.", "/%2E")
    return web.ask(CROSSREF, f"{web.settings.crossref_url}/works/{path}", read)
