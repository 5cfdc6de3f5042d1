"""Put what is new on arXiv and zbMATH into the queue, and only then move the watermarks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

from unsolved.pipeline.faults import contained
from unsolved.pipeline.report import Digest
from unsolved.records import OutageError, UnreadableError, Work
from unsolved.sources.net.http import Web
from unsolved.sources.services import arxiv_oai, zbmath
from unsolved.store.db.connection import transaction
from unsolved.store.works import queue
from unsolved.store.works.queue import Watermark
from unsolved.text.words import counted


class Lister:
    def __init__(self, web: Web, digest: Digest, since: date | None, dry_run: bool) -> None:
        self._web, self._settings, self._digest = web, web.settings, digest
        self._since, self._dry_run = since, dry_run
        self._today = datetime.now(UTC).date()
        self._start = since or self._today - timedelta(days=1)
        self._marks: dict[str, Watermark] = {}
        self._listed: set[str] = set()
        self.new: dict[str, Work] = {}  # kept only in a dry run
        if self._settings.db.exists():
            with transaction(self._settings) as connection:
                self._marks = queue.watermarks(connection)

    def list_new(self, sources: Collection[str]) -> None:
        categories = self._settings.categories if "arxiv" in sources else ()
        if categories and self._start < arxiv_oai.EARLIEST:
            self._digest.notices.append(
                f"arXiv is listed from {arxiv_oai.EARLIEST}, its first datestamp,"
                " which takes in all older papers"
            )
        for name in (f"arxiv:{category}" for category in categories):
            # Noted first, so that a first night that fails is not skipped by the second.
            self._move(self._marks.get(name) or Watermark(name, self._start))
        quiet = [self._guarded(category, partial(self._arxiv, category)) for category in categories]
        if quiet and (days := min(count or 0 for count in quiet)) >= self._settings.quiet_weekdays:
            self._digest.alarms.append(f"arXiv has listed nothing for {counted(days, 'weekday')}")
        for search in self._settings.zbmath_searches if "zbmath" in sources else ():
            self._guarded(search, partial(self._zbmath, search))

    def _guarded(self, name: str, step: Callable[[], int | None]) -> int | None:
        try:
            with contained(name):
                return step()
        except OutageError as error:
            self._digest.note_outage(error)
        except UnreadableError as error:
            self._digest.note_outage(OutageError(f"{name} cannot be listed: {error}"))
        return None

    def _arxiv(self, category: str) -> int:
        """Return for how many weekdays the category has had nothing new."""
        mark = self._marks[f"arxiv:{category}"]
        mark = replace(mark, since=max(mark.since, arxiv_oai.EARLIEST))
        since = max(self._since or mark.since, arxiv_oai.EARLIEST)
        if since < mark.since:
            self._move(mark := replace(mark, since=since))  # a backfill that breaks off goes on
        started = None
        for page in arxiv_oai.changes(self._web, category, since):
            started = started or page.today
            if self._enqueue(page.works):
                self._move(mark := replace(mark, news=started))
        assert started
        news = mark.news or min(since, started - timedelta(days=1))
        # A later --since leaves a gap, which the next run must still cover.
        self._move(Watermark(mark.name, started if since == mark.since else mark.since, news))
        days = (news + timedelta(days=n + 1) for n in range((started - news).days))
        return sum(day.weekday() < 5 for day in days)

    def _zbmath(self, search: str) -> None:
        """zbMATH cannot list by date of change, so what is new is what was not seen before."""
        name = f"zbmath:{search}"
        is_first = name not in self._marks
        if is_first or self._since:
            years = self._start.year - 1, self._today.year + 1
            self._enqueue(list(zbmath.search(self._web, search, years)), backfill=True)
        if not is_first:
            self._enqueue(list(zbmath.search(self._web, search)), backfill=False)
        elif not self._dry_run:
            everything = list(zbmath.search(self._web, search))
            with transaction(self._settings) as connection:
                queue.add(connection, queue.unlisted(connection, everything), "passed")
        self._move(Watermark(name, self._today))

    def _enqueue(self, works: Sequence[Work], backfill: bool | None = None) -> bool:
        fresh = [work for work in works if queue.key_of(work) not in self._listed]
        self._listed.update(map(queue.key_of, works))
        self._digest.listed = len(self._listed)
        if fresh and self._settings.db.exists():
            with transaction(self._settings) as connection:
                again = bool(self._since) if backfill is None else backfill
                fresh = queue.unseen(connection, fresh, again)
                if not self._dry_run:
                    queue.add(connection, fresh)
        if self._dry_run:
            self.new |= {queue.key_of(work): work for work in fresh}
        self._digest.queued += len(fresh)
        return bool(fresh)

    def _move(self, mark: Watermark) -> None:
        if not self._dry_run and self._marks.get(mark.name) != mark:
            with transaction(self._settings) as connection:
                queue.set_watermark(connection, mark)
        self._marks[mark.name] = mark
