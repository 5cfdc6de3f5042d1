"""Gather one issue of the digest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from unsolved.publishing.digest.ranking import rank
from unsolved.publishing.entries import entry
from unsolved.publishing.feed import Item
from unsolved.records import State
from unsolved.settings import Interest, Settings
from unsolved.store.db.connection import now, rows, transaction
from unsolved.store.problems import news
from unsolved.store.problems.news import Mark, News
from unsolved.store.query import filters, word_search
from unsolved.store.query.filters import Filter
from unsolved.text.words import counted

_ALL = 2**40


@dataclass(frozen=True)
class Section:
    name: str
    items: list[Item]
    more: int  # that the limit left out


@dataclass(frozen=True)
class Issue:
    title: str
    summary: str
    sections: list[Section]
    told: list[News]  # all of the news, listed or not
    warnings: list[str]


def gather(
    settings: Settings,
    wanted: Filter,
    start: date | Mark,
    interests: Mapping[str, Interest],
    limit: int,
) -> Issue:
    """`limit` is on the new problems of each section. Every change of status is listed."""
    with transaction(settings) as connection:
        found = {item.problem_id: item for item in news.since(connection, wanted, start)}
        ids = [key for key in word_search.ranked(connection, wanted, "", _ALL) if key in found]
    ranking = rank(settings, interests, ids)
    placed = {key for own in ranking.by_interest.values() for key in own}
    # A doubtful problem is worth a reader's time only if it is near an interest. Those that are
    # not listed stay unread, and so come up when they are accepted.
    doubtful = (key for key in ids if found[key].is_new and found[key].state is not State.ACCEPTED)
    waiting = set() if wanted.states else set(doubtful)
    groups = list(ranking.by_interest.items())
    rest = [key for key in ids if key not in placed and key not in waiting]
    groups.append(("Everything else" if interests else "", rest))
    listed = [_listed([found[key] for key in own], limit) for _, own in groups]
    among = [item.problem_id for own in listed for item in own]
    waiting -= set(among)
    ids = [key for key in ids if key not in waiting]
    groups = [(name, [key for key in own if key not in waiting]) for name, own in groups]
    with transaction(settings) as connection:
        query = filters.records(
            Filter(), "problem_id IN (SELECT unnest($all::VARCHAR[]))", all=among
        )
        entries = {record["id"]: entry(record) for record in rows(connection, *query)}
    sections = [
        Section(name, [Item(entries[n.problem_id], n) for n in shown], len(own) - len(shown))
        for (name, own), shown in zip(groups, listed, strict=True)
        if own or (ids and name in interests)
    ]
    told = [found[key] for key in ids]
    title = f"Open problems, {now():%Y-%m-%d}"
    return Issue(title, _summary(told, start, len(waiting)), sections, told, ranking.warnings)


def _listed(some: Sequence[News], limit: int) -> list[News]:
    """Doubtful problems have a share of their own, so that they crowd out none that is accepted."""
    new = [item for item in some if item.is_new]
    accepted = [item for item in new if item.state is State.ACCEPTED]
    doubtful = [item for item in new if item.state is not State.ACCEPTED]
    kept = {*accepted[:limit], *doubtful[: max(limit - len(accepted), limit // 2)]}
    return [item for item in some if not item.is_new] + [item for item in new if item in kept]


def _summary(told: Sequence[News], start: date | Mark, waiting: int) -> str:
    when = f"since {start}"
    if isinstance(start, Mark):
        when = "in this first digest"
        if start.made_at:
            when = f"since the digest of {start.made_at:%Y-%m-%d %H:%M} UTC"
    new = sum(item.is_new for item in told)
    counts = [counted(new, "new problem")] if new else []
    counts += [f"{counted(len(told) - new, 'change')} of status"] if len(told) > new else []
    rest = f" Besides, {waiting} {'waits' if waiting == 1 else 'wait'} for review." * bool(waiting)
    return f"{' and '.join(counts) or 'Nothing new'} {when}.{rest}"
