"""Make the site's pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from unsolved.publishing import feed
from unsolved.publishing.documents import bibtex
from unsolved.publishing.entries import Entry, grouped, web_address
from unsolved.publishing.pages import filled
from unsolved.publishing.site import corpus, folder, paths, search_index
from unsolved.publishing.site.corpus import Corpus
from unsolved.records import Status, UsageError
from unsolved.settings import Settings
from unsolved.store.query.filters import Filter
from unsolved.text.encoding import harmless

_PROBLEMS_A_PAGE = 30
_PAPERS_A_PAGE = 100
_ON_THE_FRONT = 5
_MOST_RELATED = 8
_IN_THE_FEED = 100
_IN_A_SITEMAP = 50_000  # the protocol's limit
_ROOT = "\x01"  # stands for the way up to the front page; no tidy text has it
_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # many phones have none that can set formulas

File = tuple[str, str | bytes]


@dataclass(frozen=True)
class Built:
    problems: int
    papers: int
    files: int
    withheld: dict[str, int]  # problems whose text is left out, by reason


@dataclass(frozen=True)
class Subject:
    name: str
    folder: str
    entries: list[Entry]
    topics: tuple[Subject, ...] = ()


def build(target: Path, settings: Settings, wanted: Filter, title: str, url: str | None) -> Built:
    folder.check(target, settings.db)
    if url is not None and not (re.fullmatch(r"[^\s?#]+", url) and web_address(url)):
        raise UsageError(f"--url is {url!r}: it must start with http:// or https://, with no query")
    if not title.strip():
        raise UsageError("a site needs a title")
    loaded = corpus.load(settings, wanted)
    if not loaded.problems:
        raise UsageError("no problem is selected, so there is nothing to publish")
    site = _Site(loaded, harmless(title), web_address(url.rstrip("/") + "/") if url else None)
    count = folder.write(target, site.files())
    return Built(len(loaded.problems), len(site.papers), count, loaded.withheld)


class _Site:
    def __init__(self, loaded: Corpus, title: str, url: str | None) -> None:
        self.problems, self.title, self.url = loaded.problems, title, url
        self.withheld = sum(loaded.withheld.values())
        self.entries = [problem.entry for problem in self.problems.values()]
        self.papers = grouped(self.entries, lambda one: one.paper.id)
        self.subjects = _subjects(self.entries)
        self.written: list[str] = []
        self.cards = {one.id: self.page_part("card.html", _ROOT, one=one) for one in self.entries}

    def files(self) -> Iterator[File]:
        yield from self.assets()
        cards = [self.card(one, "") for one in self.entries]
        yield from search_index.files(self.entries, cards)
        yield from self.problem_pages()
        yield from self.listings()
        yield self.front()
        yield self.page("search.html", "search.html", subjects=self.subjects)
        yield self.page("about.html", "about.html", total=len(self.entries))
        yield self.feed()
        yield from self.sitemaps()

    def page(self, path: str, template: str, **values: Any) -> File:
        self.written.append(path)
        return path, self.page_part(template, "../" * path.count("/"), path=path, **values)

    def page_part(self, template: str, root: str = "", **values: Any) -> str:
        """Every link is relative, so the site works under any path."""
        return filled(f"site/{template}", site=self, root=root, paths=paths, **values)

    def card(self, one: Entry, root: str) -> Markup:
        """Each is in five lists or so, and is typeset once."""
        return Markup(self.cards[one.id].replace(_ROOT, root))

    def assets(self) -> Iterator[File]:
        package = files("unsolved.publishing")
        for asset in package.joinpath("site/assets").iterdir():
            yield f"assets/{asset.name}", asset.read_bytes()
        yield "assets/base.css", package.joinpath("templates/base.css").read_bytes()
        yield "assets/maths.ttf", Path(str(distribution("ziamath").locate_file(_FONT))).read_bytes()

    def problem_pages(self) -> Iterator[File]:
        for some in self.papers.values():
            for before, one, after in zip([None, *some], some, [*some[1:], None], strict=False):
                problem = self.problems[one.id]
                related = [self.problems[k].entry for k in problem.related if k in self.problems]
                yield self.page(
                    paths.problem(one.id),
                    "problem.html",
                    one=one,
                    problem=problem,
                    related=related[:_MOST_RELATED],
                    before=before,
                    after=after,
                    bibtex=bibtex.record(one.paper, note=one.citation),
                )

    def listings(self) -> Iterator[File]:
        yield from self.paged(paths.PROBLEMS, "problems.html", self.entries)
        yield self.page(paths.page(paths.SUBJECTS), "subjects.html", subjects=self.subjects)
        for field in self.subjects:
            for subject in (field, *field.topics):
                facts = {"field": field, "subject": subject}
                yield from self.paged(subject.folder, "subject.html", subject.entries, **facts)
        for key, some in self.papers.items():
            yield from self.paged(paths.paper(key), "paper.html", some, paper=some[0].paper)
        ordered = sorted(self.papers.values(), key=lambda some: some[0].paper.title.casefold())
        yield from self.paged(paths.PAPERS, "papers.html", ordered)

    def paged(
        self, place: str, template: str, items: Sequence[object], **values: Any
    ) -> Iterator[File]:
        size = _PAPERS_A_PAGE if place == paths.PAPERS else _PROBLEMS_A_PAGE
        parts = [items[at : at + size] for at in range(0, len(items), size)]
        for number, part in enumerate(parts, start=1):
            paging = {"folder": place, "number": number, "last": len(parts), "total": len(items)}
            yield self.page(paths.page(place, number), template, shown=part, **paging, **values)

    def front(self) -> File:
        unsolved = [p for p in self.problems.values() if p.entry.status is not Status.SOLVED]
        newest = sorted(
            unsolved,
            key=lambda p: (p.added, bool(p.entry.statement), p.entry.paper.date or date.min),
            reverse=True,
        )
        # One paper's long list would fill the page.
        papers = grouped((problem.entry for problem in newest), lambda one: one.paper.id)
        firsts = [some[0] for some in papers.values()]
        recent = list(dict.fromkeys([*firsts, *(p.entry for p in newest)]))[:_ON_THE_FRONT]
        shared = [p for p in unsolved if p.dossier.paper_count > 1]
        shared.sort(key=lambda problem: -problem.dossier.paper_count)
        return self.page(
            "index.html",
            "front.html",
            statuses=Counter(one.status for one in self.entries),
            subjects=self.subjects,
            recent=recent,
            most_stated=[problem.entry for problem in shared[:_ON_THE_FRONT]],
        )

    def feed(self) -> File:
        latest = sorted(self.problems.values(), key=lambda p: p.news.happened_at, reverse=True)
        base = self.url or ""
        entries = [
            feed.element(feed.Item(p.entry, p.news), base + paths.problem(p.entry.id))
            for p in latest[:_IN_THE_FEED]
        ]
        links = [("self", f"{base}feed.xml"), ("alternate", f"{base}index.html")]
        return "feed.xml", feed.document(self.title, self.url or self.title, entries, links)

    def sitemaps(self) -> Iterator[File]:
        """Only with the site's address, since a sitemap's must be absolute."""
        for at in range(0, len(self.written) if self.url else 0, _IN_A_SITEMAP):
            part = self.written[at : at + _IN_A_SITEMAP]
            name = f"sitemap{at // _IN_A_SITEMAP + 1 if at else ''}.xml"
            yield name, self.page_part("sitemap.xml", pages=part)


def _subjects(entries: Sequence[Entry]) -> list[Subject]:
    """Return the fields with their topics, the largest first."""

    def by_size(subjects: Iterator[Subject]) -> list[Subject]:
        return sorted(subjects, key=lambda subject: (-len(subject.entries), subject.name))

    def field(place: str, some: list[Entry]) -> Subject:
        topics = grouped(some, lambda one: paths.subject(one.field, one.topic))
        ordered = by_size(Subject(own[0].topic, at, own) for at, own in topics.items())
        return Subject(some[0].field, place, some, tuple(ordered))

    fields = grouped(entries, lambda one: paths.subject(one.field))
    return by_size(field(place, some) for place, some in fields.items())
