"""Ask the services whether a reference exists. Only their clear word can make it fake."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from rapidfuzz import fuzz

from unsolved.pipeline.faults import contained
from unsolved.pipeline.report import Outcome
from unsolved.records import Metadata, OutageError, UnreadableError, Work
from unsolved.records.attempt import Reference, Verdict
from unsolved.sources import locators, resolver
from unsolved.sources.net.endpoints import WEB
from unsolved.sources.net.http import Reply, Web
from unsolved.sources.services import arxiv_api, crossref, openalex, zbmath
from unsolved.store.db.connection import transaction
from unsolved.store.models import attempts
from unsolved.text.titles import plain_words, same_title, share_an_author, words

Found = tuple[Verdict, str]
Lookup = Callable[[], Iterable[Work | None]]

_ALIKE = 88  # out of 100
_TELLING = 40  # characters, from which no two works are likely to share a title


class Verifier:
    def __init__(self, web: Web, outcome: Outcome, offline: bool, follow_urls: bool) -> None:
        self._web, self._outcome = web, outcome
        self._offline, self._follows_urls = offline, follow_urls
        self._known: dict[str, list[Metadata] | str] = {}

    def checked(self, reference: Reference, quote: str) -> Reference:
        """Judge by its ids; by its title only if it has none, and by its address last of all."""
        parsed = {given: locators.parse(given) for given in reference.locators}
        ids = {p.key: p for p in parsed.values() if p and p.scheme != "url"}
        urls = [p.value for p in parsed.values() if p and p.scheme == "url"]
        found = [self._by_id(locator, reference, quote) for locator in ids.values()]
        found += [(Verdict.NOT_FOUND, f"{g} is no possible id") for g, p in parsed.items() if not p]
        if not found and reference.title:
            found = [self._by_title(reference.title, reference.authors)]
        if urls and (not found or (not ids and found[0][0] is not Verdict.EXISTS)):
            found = [self._by_address(urls[0], found[0] if found else None)]
        worst = max(found, key=lambda one: (one[0].is_fake, one[0] is not Verdict.EXISTS))
        return replace(reference, verdict=worst[0], detail=worst[1])

    def _by_id(self, locator: locators.Locator, reference: Reference, quote: str) -> Found:
        web, key = self._web, locator.value
        lookups: dict[str, Lookup] = {"zbMATH": lambda: [zbmath.document(web, key)]}
        if locator.scheme == "arxiv":
            lookups = {"arXiv": lambda: [resolver.on_arxiv(web, key)]}
        elif locator.scheme == "doi":
            lookups = {
                "Crossref": lambda: [crossref.by_doi(web, key)],
                "OpenAlex": lambda: [openalex.by_doi(web, key)],
            }
        works, silence = self._first(lookups, locator.key, lambda _: True)
        if not works:
            return _absent(lookups, silence, key)
        title = works[0].title
        if not (reference.title and title) or _is_cited_as(title, reference.title):
            return Verdict.EXISTS, title or ""
        if fuzz.partial_ratio(words(title), words(quote)) >= _ALIKE:
            return Verdict.EXISTS, title  # something else in the citation was taken for its title
        return Verdict.MISMATCHED, f"{key} is “{title}”"

    def _by_title(self, title: str, authors: tuple[str, ...]) -> Found:
        if not plain_words(title):
            return Verdict.COULD_NOT_CHECK, "its title has no word to search for"
        web, cited = self._web, " ".join([*authors, title])
        lookups: dict[str, Lookup] = {
            "Crossref": partial(crossref.resembling, web, cited),
            "zbMATH": partial(zbmath.titled, web, title),
            "OpenAlex": partial(openalex.titled, web, title),
            "arXiv": partial(arxiv_api.titled, web, title),
        }

        def fits(work: Metadata) -> bool:
            is_theirs = not (authors and work.authors) or share_an_author(authors, work.authors)
            return is_theirs and _is_cited_as(work.title or "", title)

        works, silence = self._first(lookups, words(cited), fits)
        if match := next(filter(fits, works), None):
            return Verdict.EXISTS, match.title or ""
        others = next((work for work in works if same_title(work.title, title)), None)
        if others and not silence and len(title) >= _TELLING:
            return Verdict.MISMATCHED, f"a work of that title is by {', '.join(others.authors[:3])}"
        if others and not silence:
            return Verdict.COULD_NOT_CHECK, "many works may have that title"
        return _absent(lookups, silence, "such work")

    def _by_address(self, url: str, by_title: Found | None) -> Found:
        """A page may be any page, so it can only cast doubt on a title that was not found."""
        if not self._follows_urls:
            return Verdict.COULD_NOT_CHECK, "its address was not followed (see --follow-urls)"

        def read(reply: Reply) -> list[Metadata]:
            return [] if reply.status in (404, 410) else ([Metadata()] if reply.ok() else [])

        pages = self._asked(f"url {url}", lambda: self._web.ask(WEB, url, read, of_one_work=True))
        if isinstance(pages, str):
            return Verdict.COULD_NOT_CHECK, pages
        if not pages:
            return by_title or (Verdict.NOT_FOUND, "its site has no such page")
        if by_title:
            return Verdict.COULD_NOT_CHECK, "its page is there, but no service gives its title"
        return Verdict.EXISTS, "its page is there"

    def _first(
        self, lookups: dict[str, Lookup], key: str, fits: Callable[[Metadata], bool]
    ) -> tuple[list[Metadata], str | None]:
        """Ask in turn until a work fits. Return all that came, and why any service was silent."""
        works: list[Metadata] = []
        silence = None
        for service, lookup in lookups.items():
            answer = self._asked(f"{service} {key}", partial(_described, lookup))
            if isinstance(answer, str):
                silence = silence or answer
                continue
            works += answer
            if any(map(fits, answer)):
                break
        return works, silence

    def _asked(self, key: str, lookup: Callable[[], list[Metadata]]) -> list[Metadata] | str:
        """Return a service's answer, from the store if it is there; or why there is none."""
        if key not in self._known:
            with transaction(self._web.settings) as connection:
                stored = attempts.looked_up(connection, key)
            self._known[key] = self._ask(key, lookup) if stored is None else stored
        return self._known[key]

    def _ask(self, key: str, lookup: Callable[[], list[Metadata]]) -> list[Metadata] | str:
        if self._offline:
            return "the audit was made offline"
        try:
            with contained(key):
                works = lookup()
        except OutageError as error:
            self._outcome.note_outage(error)
            return str(error)
        except UnreadableError as error:
            return str(error)
        with transaction(self._web.settings) as connection:
            attempts.save_lookup(connection, key, works)
        return works


def _described(lookup: Lookup) -> list[Metadata]:
    return [Metadata(w.metadata.title, w.metadata.authors[:30]) for w in lookup() if w]


def _absent(services: Iterable[str], silence: str | None, what: str) -> Found:
    if silence:
        return Verdict.COULD_NOT_CHECK, silence
    return Verdict.NOT_FOUND, f"no {what} is known to {', '.join(services)}"


def _is_cited_as(real: str, cited: str) -> bool:
    """Allow for slips, and for a subtitle or a volume that one of the two leaves out."""
    short, long = sorted((words(real), words(cited)), key=len)
    opens_alike = " " in short and fuzz.ratio(short, long[: len(short)]) >= _ALIKE
    return same_title(real, cited) or opens_alike
