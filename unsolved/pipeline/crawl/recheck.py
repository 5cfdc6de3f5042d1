"""Look through the later papers that cite a work, for word that its problems are settled."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from typing import NamedTuple

from unsolved.agents.builtin.claims.sentences import in_passage
from unsolved.pipeline import followups
from unsolved.pipeline.faults import contained
from unsolved.pipeline.mine.remote import download
from unsolved.pipeline.report import OnStep, Step, Summary
from unsolved.pipeline.run import NO_MODEL, Run, without_model
from unsolved.records import Claim, Failure, Origin, OutageError, UnreadableError, Work
from unsolved.settings import Settings
from unsolved.sources import resolver
from unsolved.sources.services.citations import Citation, Listing, citations
from unsolved.store.db.connection import Row, transaction
from unsolved.store.works import catalog, claims
from unsolved.store.works.documents import link_to
from unsolved.text.words import counted

_MOST_READ, _MOST_TRIED = 10, 25
_UNINDEXED = "not yet indexed by a service that answers"
_TELLING = re.compile(
    r"conjectur|question|open problem|proo?[fv]|counter-?example|settl|solution|solv|answer",
    re.I,
)


class _Said(NamedTuple):
    work: Work
    url: str
    claims: list[Claim]
    target: str | None = None  # the work that it cites, where only its citing sentences are known


def recheck(run: Run, problems: int, on_step: OnStep) -> int:
    """Check the works of the longest-unchecked problems; return how many problems that covers."""
    with transaction(run.settings) as connection:
        due = claims.longest_unchecked(connection, problems)
    checked = unindexed = 0
    for done, work in enumerate(due, start=1):
        try:
            check = _attempt(run, work, lambda work: work["aliases"])
        except OutageError as error:
            run.summary.note_outage(error)
        except UnreadableError as error:
            run.summary.notices.append(f"{work['id']} was not rechecked: {error}")
        else:
            unindexed += check is None
            if check:
                checked += work["problems"]
                on_step(Step(done, len(due), work["id"], _outcome(check)))
    if unindexed:
        run.summary.notices.append(f"{counted(unindexed, 'work')} not rechecked: {_UNINDEXED}")
    return checked


def recheck_works(settings: Settings, work_ids: Collection[str], on_step: OnStep) -> Summary:
    """Check some works now. One that cannot be checked is a failure in the summary."""
    summary = Summary()
    run = Run(settings.model_copy(update=NO_MODEL), summary)
    with transaction(settings) as connection:
        works = claims.to_check(connection, work_ids)
    with summary.noting_a_stop(), closing(run.workers), closing(run.web):
        for done, work in enumerate(works, start=1):
            summary.documents += 1
            try:
                check = _attempt(run, work, lambda work: work["aliases"] or _by_title(run, work))
                if not check:
                    raise UnreadableError(f"it is {_UNINDEXED}")
                on_step(Step(done, len(works), work["id"], _outcome(check)))
            except OutageError as error:
                summary.note_outage(error)
            except UnreadableError as error:
                summary.failures.append(Failure(work["id"], str(error)))
    return summary


def _by_title(run: Run, work: Row) -> Sequence[str]:
    """Return the ids of the arXiv paper that a file without any turns out to be."""
    metadata, found = catalog.as_metadata(work), None
    if metadata.title and metadata.authors:
        found = resolver.locate(run.web, Work(metadata, Origin.DOCUMENT, work["id"])).aliases
    if not found:
        raise UnreadableError(
            "it has no arXiv id, DOI or zbMATH id, and no paper on arXiv has its title and authors"
        )
    return found


def _outcome(check: claims.Check) -> str:
    return f"{counted(check.newly_read, 'citing paper')} read"


def _attempt(run: Run, work: Row, ids_of: Callable[[Row], Sequence[str]]) -> claims.Check | None:
    """Return None if no service has the work. The try is recorded, unless it is interrupted."""
    check = None
    try:
        with contained(work["id"]):
            listing = citations(run.web, ids_of(work))
            check = _check(run, work["id"], listing) if listing else None
    except (OutageError, UnreadableError):
        _mark(run, work["id"], None)
        raise
    _mark(run, work["id"], check)
    return check


def _mark(run: Run, work_id: str, check: claims.Check | None) -> None:
    with transaction(run.settings) as connection:
        claims.mark_checked(connection, work_id, check)


def _check(run: Run, work_id: str, listing: Listing) -> claims.Check:
    cited_by = listing.citations
    searched = _searched(run, [citation.work for citation in cited_by])
    fresh = [citation for citation, done in zip(cited_by, searched, strict=True) if not done]
    tried = read = 0
    said: list[_Said] = []
    seen: set[str] = set()
    try:
        for citation in sorted(fresh, key=_promise, reverse=True):
            work, found = citation.work, None
            if read < _MOST_READ and tried < _MOST_TRIED and (work.aliases or _is_open(work)):
                tried += 1
                work = resolver.locate(run.web, work)
                has_new_names = set(work.aliases) - set(citation.work.aliases)
                if has_new_names and _searched(run, [work])[0]:
                    continue
                found = _read(run, work) if seen.isdisjoint(work.aliases) else None
            quoted = [claim for passage in citation.passages for claim in in_passage(passage)]
            if found:
                read += 1
                seen.update(work.aliases)
                said.append(_Said(work, *found))
            elif quoted and seen.isdisjoint(work.aliases):
                said.append(_Said(work, _address(work), quoted, work_id))
    finally:
        _store(run, said)  # also what was read before an outage
    return claims.Check(listing.services, len(cited_by), sum(searched) + read, read)


def _store(run: Run, said: list[_Said]) -> None:
    if said:
        with transaction(run.settings) as connection:
            later = set()
            for work, url, found, target in said:
                later.add(key := catalog.save(connection, work))
                claims.replace(connection, key, url, found, target)
            run.summary.status_changes += followups.link(connection, later)


def _is_open(work: Work) -> bool:
    return bool(work.metadata.arxiv_id or work.preprints or work.copies)


def _promise(citation: Citation) -> tuple[bool, bool, int]:
    """Rank by what the citing passages and the title say; ties stay newest first."""
    texts = [*citation.passages, citation.work.metadata.title or ""]
    claimed = any(map(in_passage, citation.passages))
    return claimed, _is_open(citation.work), sum(bool(_TELLING.search(text)) for text in texts)


def _searched(run: Run, works: list[Work]) -> list[bool]:
    with transaction(run.settings) as connection:
        return claims.searched(connection, works)


def _read(run: Run, work: Work) -> tuple[str, list[Claim]] | None:
    """Return a paper's link and claims. Its own problems are left for the crawl to find."""
    if work.withdrawn or not (work.metadata.arxiv_id or work.copies):
        return None
    try:
        with contained(work.locator):
            given, _ = download(run.web, run.workers, work, source_is_optional=True)
            mined = without_model(run.workers, given, run.settings)
    except UnreadableError as error:
        run.summary.notices.append(f"the citing paper {work.locator} was not read: {error}")
        return None
    return link_to(mined.source, mined.metadata), list(mined.claims)


def _address(work: Work) -> str:
    if work.metadata.arxiv_id:
        return f"https://arxiv.org/abs/{work.metadata.arxiv_id}"
    if work.metadata.doi:
        return f"https://doi.org/{work.metadata.doi}"
    return f"https://www.semanticscholar.org/paper/{work.locator}"
