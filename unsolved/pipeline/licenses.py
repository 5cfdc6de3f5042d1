"""Give works their licences: as a person declares them, or as arXiv has them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from unsolved.pipeline.report import OnStep, Outcome, steps
from unsolved.records import Failure, OutageError, Reason, UnreadableError, UsageError
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.works import catalog, forgotten, licenses
from unsolved.store.works.licenses import Licensed
from unsolved.text.words import counted

if TYPE_CHECKING:
    from unsolved.sources.net.http import Web

UNKNOWN = "unknown"
_KNOWN = (
    *(f"cc-by{terms}" for terms in ("", "-sa", "-nd", "-nc", "-nc-sa", "-nc-nd")),
    *("cc0", "public-domain", "arxiv", "all-rights-reserved"),
)
_CC_VERSIONS = ("1.0", "2.0", "2.1", "2.5", "3.0", "4.0")


@dataclass
class Licensing(Outcome):
    works: list[Licensed] = field(default_factory=list)
    open_licenses: list[str] = field(default_factory=list)  # by their short names


def check(license: str | None, settings: Settings) -> None:
    """Refuse a name that is not known: a slip of the pen would withhold every row's text."""
    if license is None:
        return
    name, *allowed = licenses.short_names([license.strip(), *settings.open_licenses])
    if name not in (*_KNOWN, *allowed) or name == UNKNOWN:
        raise UsageError(
            f"{license!r} is not a known licence: give one of {', '.join(_KNOWN)}, with or without"
            " its version, or add yours to the setting open_licenses"
        )
    version = re.search(r"\d+\.\d+", license)
    if name.startswith("cc") and version and version[0] not in _CC_VERSIONS:
        raise UsageError(f"{license!r}: Creative Commons has no version {version[0]}")


def manage(
    settings: Settings,
    names: Sequence[str] = (),
    *,
    declare: str | None = None,
    undo: bool = False,
    look_up: bool = False,
    on_step: OnStep = lambda _: None,
) -> Licensing:
    """List the licences of some works or imports, or of all, after at most one kind of change."""
    if (declare is not None) + undo + look_up > 1:
        raise UsageError("give only one of --set, --undo and --look-up")
    if (declare is not None or undo) and not names:
        raise UsageError("--set and --undo need the works or imports that they are for")
    check(declare, settings)
    outcome = Licensing(open_licenses=licenses.short_names(settings.open_licenses))
    work_ids = _works_named(settings, names) if names else None
    if look_up:
        from unsolved.sources.net.http import Web

        with outcome.noting_a_stop(), closing(Web(settings)) as web:
            look_up_works(web, work_ids, outcome, on_step)
    with transaction(settings) as connection:
        if declare and work_ids:
            licenses.declare(connection, work_ids, declare.strip())
        elif undo and work_ids:
            licenses.undeclare(connection, work_ids)
        outcome.works = licenses.listed(connection, work_ids)
    unlisted = set(work_ids or ()) - {work.id for work in outcome.works}
    outcome.notices += [f"{key} has no problems, so it is not listed" for key in sorted(unlisted)]
    return outcome


def _works_named(settings: Settings, names: Sequence[str]) -> list[str]:
    from unsolved.pipeline.forget import named

    work_ids = []
    with transaction(settings) as connection:
        for target in (named(connection, name) for name in names):
            own = [target.work_id] if target.work_id else None
            work_ids += own or licenses.only_imported(connection, target.problem_ids)
    return work_ids


def declare_for_run(
    license: str | None, work_ids: Collection[str], settings: Settings, outcome: Outcome
) -> None:
    """Declare it where there is none. What a paper or a service says outranks a word about many."""
    if not license:
        return
    (name,) = licenses.short_names([license.strip()])
    with transaction(settings) as connection:
        works = licenses.listed(connection, work_ids)
        bare = [work.id for work in works if work.license == UNKNOWN]
        licenses.declare(connection, bare, license.strip())
    outcome.notices.append(f"{name} is declared for {counted(len(bare), 'work')}")
    others = Counter(work.license for work in works if work.license not in (name, UNKNOWN))
    outcome.notices += [
        f"{other} stays the licence of {counted(count, 'work')} (see `unsolved license --set`)"
        for other, count in others.most_common()
    ]


def declare_for_import(
    license: str | None, file: str, settings: Settings, outcome: Outcome
) -> None:
    if license:
        with transaction(settings) as connection:
            problem_ids = forgotten.of_import(connection, file).problem_ids
            work_ids = licenses.only_imported(connection, problem_ids)
        declare_for_run(license, work_ids, settings, outcome)


def look_up_works(
    web: Web, work_ids: Collection[str] | None, outcome: Outcome, on_step: OnStep = lambda _: None
) -> None:
    """Ask arXiv about the works with its stamp whose licence no paper or service has given."""
    with transaction(web.settings) as connection:
        works = licenses.listed(connection, work_ids)
    unknown = [w for w in works if w.license == UNKNOWN or (w.is_declared and not w.found)]
    stamped = [work for work in unknown if work.arxiv_id and work.version]
    report, found = steps(on_step, len(stamped)), 0
    for work in stamped:
        try:
            is_found = _look_up(web, work)
        except UnreadableError as error:
            outcome.failures.append(Failure(work.id, str(error)))
            report(work.id, f"failed: {error}")
            continue
        except OutageError as error:
            outcome.note_outage(error)
            break
        found += is_found
        report(work.id, "found" if is_found else "not given")
        if not is_found:
            outcome.notices.append(
                f"{work.id}: arXiv names no licence for version {work.version}; it gives only the"
                " latest version's"
            )
    outcome.notices.append(f"arXiv gave the licences of {found} of {counted(len(stamped), 'work')}")
    if unstamped := len(unknown) - len(stamped):
        outcome.notices.append(f"{counted(unstamped, 'work')} had no arXiv stamp to look up")


def _look_up(web: Web, work: Licensed) -> bool:
    """Store the whole record: a licence asks for credit, and arXiv has the authors right."""
    from unsolved.sources.services import arxiv_oai

    record = arxiv_oai.record(web, str(work.arxiv_id), work.version)
    if not record:
        raise UnreadableError(f"arXiv has no record of {work.arxiv_id}v{work.version}")
    with transaction(web.settings) as connection:
        work_id = catalog.save(connection, record)
        if record.withdrawn:
            catalog.flag(connection, work_id, Reason.WITHDRAWN, record.withdrawn)
    return bool(record.metadata.license)
