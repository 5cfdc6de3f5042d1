"""An Atom feed (RFC 4287) of new problems and changes of status."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from unsolved.publishing.entries import STATUS_NAMES, Entry
from unsolved.publishing.markup import untypeset
from unsolved.publishing.pages import filled
from unsolved.store.db.connection import now
from unsolved.store.problems.news import News

_ATOM = "http://www.w3.org/2005/Atom"
_E = ElementMaker(namespace=_ATOM, nsmap={None: _ATOM})
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_KEPT_FOR = timedelta(days=30)

Element = Any  # lxml has no types


@dataclass(frozen=True)
class Item:
    entry: Entry
    news: News

    @property
    def change(self) -> str | None:
        """Say what has changed. A claim that is not confirmed is among the entry's cautions."""
        if self.news.is_new or self.news.earlier == self.news.status:
            return None
        before, after = (STATUS_NAMES[s].lower() for s in (self.news.earlier, self.news.status))
        return f"Its status has changed from “{before}” to “{after}”."


def element(item: Item, url: str | None, categories: Sequence[str] = ()) -> Element:
    """Each change has an id of its own, so that a feed reader shows it as unread."""
    one, news = item.entry, item.news
    lead = ""
    if not news.is_new:
        status = STATUS_NAMES[news.proposed_status or news.status].lower()
        lead = f"{'Said to be' if news.proposed_status else 'Now'} {status}: "
    content = filled("feed_entry.html", one=one, change=item.change)
    return _E.entry(
        _E.id(_urn(f"{one.id} {news.status} {news.proposed_status} {item.change}")),
        _E.title(_plain(f"{lead}{one.heading}, in {one.paper.title}")),
        _E.updated(_time(news.happened_at)),
        *(_E.author(_E.name(_plain(name))) for name in one.paper.authors),
        *([_E.link(href=url)] if url else []),
        *(_E.category(term=_plain(term)) for term in (*categories, one.field, one.topic)),
        _E.content(_NOT_XML.sub("\ufffd", content), type="html"),
    )


def document(
    title: str, name: str, entries: Sequence[Element], links: Iterable[tuple[str, str]] = ()
) -> bytes:
    """`name` tells this feed from others for good. `links` are relations with their addresses."""
    times = [entry.findtext(f"{{{_ATOM}}}updated") for entry in entries]
    feed = _E.feed(
        _E.id(_urn(name)),
        _E.title(_plain(title)),
        _E.updated(max(times, default=_time(now()))),
        _E.author(_E.name(_plain(title))),
        _E.generator("unsolved"),
        *(_E.link(rel=relation, href=url) for relation, url in links),
        *entries,
    )
    return bytes(etree.tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True))


def with_earlier(entries: Sequence[Element], path: Path) -> list[Element]:
    """Add the recent entries of the feed at a path: its reader may not have fetched them yet."""
    parser = etree.XMLParser(resolve_entities=False, remove_blank_text=True)
    try:
        earlier = etree.fromstring(path.read_bytes(), parser).findall(f"{{{_ATOM}}}entry")
    except (OSError, etree.XMLSyntaxError):
        earlier = []
    ids, oldest = {entry.findtext(f"{{{_ATOM}}}id") for entry in entries}, _time(now() - _KEPT_FOR)
    return [
        *entries,
        *(
            entry
            for entry in earlier
            if entry.findtext(f"{{{_ATOM}}}id") not in ids
            and entry.findtext(f"{{{_ATOM}}}updated", "") >= oldest
        ),
    ]


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"unsolved:{name}").urn


def _time(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"


def _plain(text: str) -> str:
    return _NOT_XML.sub("\ufffd", untypeset(text))
