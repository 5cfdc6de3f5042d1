"""The Python API. Each function imports what it runs, so that the light ones start fast."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from unsolved.pipeline.report import Digest, Step, Summary
from unsolved.publishing.export import Exported, publish
from unsolved.records import UsageError
from unsolved.records.errors import NoMatchWarning
from unsolved.settings import Settings, load_settings
from unsolved.store.db.connection import Connection, transaction
from unsolved.store.exports.sides import BALANCED
from unsolved.store.problems import similar, vectors
from unsolved.store.query import misses, queries
from unsolved.store.query.dossier import Dossier, dossiers
from unsolved.store.query.filters import ANY, Filter
from unsolved.store.query.queries import Stats

if TYPE_CHECKING:
    from unsolved.pipeline.dedup.embedder import Vector


def mine(
    inputs: str | Path | Iterable[str | Path] = (),
    settings: Settings | None = None,
    *,
    arxiv_query: str | None = None,
    zbmath_query: str | None = None,
    limit: int = 100,
    only: Literal["needs_review"] | None = None,
    dry_run: bool = False,
    again: bool = False,
    fetch: bool = False,
    license: str | None = None,
    look_up_licenses: bool = False,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Summary:
    """Mine files, folders, locators and up to `limit` results of each search into the store.

    An input that fails is listed in the summary. `only` and `dry_run` need a model in the settings.
    `again` reads the store's papers anew, and `fetch` lets it download those that are not at hand.
    `license` is declared for the inputs that have none, after any look-up of theirs at arXiv.
    """
    from unsolved.pipeline.workers.local import start_ahead

    settings = settings or load_settings()
    if settings.executor == "local":
        start_ahead()
    from unsolved.pipeline.mine.again import mine_again
    from unsolved.pipeline.mine.inputs import mine_inputs

    if (again and (inputs or arxiv_query or zbmath_query or only)) or (fetch and not again):
        raise UsageError("--again takes no input, search or --only, and --fetch needs --again")
    is_named = inputs or arxiv_query or zbmath_query
    if (license is not None or look_up_licenses) and (dry_run or not is_named):
        raise UsageError(
            "--license and --look-up-licenses need an input, and take no --dry-run;"
            " for stored works, see `unsolved license`"
        )
    if again:
        return mine_again(settings, on_step, fetch, dry_run)
    return mine_inputs(
        [inputs] if isinstance(inputs, str | Path) else list(inputs),
        settings,
        on_step,
        arxiv_query=arxiv_query,
        zbmath_query=zbmath_query,
        limit=limit,
        license=license,
        look_up_licenses=look_up_licenses,
        only_doubtful=bool(only),
        dry_run=dry_run,
    )


def supply(
    file: str | Path, work: str, settings: Settings | None = None, *, license: str | None = None
) -> Summary:
    """Mine a file as the full text of a stored work, given by its id or a locator."""
    from unsolved.pipeline.mine import inputs

    return inputs.supply(file, work, settings or load_settings(), license)


def crawl(
    settings: Settings | None = None,
    *,
    sources: Collection[str] = ("arxiv", "zbmath"),
    since: date | None = None,
    limit: int | None = None,
    recheck: int = 0,
    dry_run: bool = False,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Digest:
    """Mine what is new since the last crawl, then check `recheck` problems against later work."""
    from unsolved.pipeline.crawl.night import crawl_once

    return crawl_once(
        settings or load_settings(),
        on_step,
        sources=sources,
        since=since,
        limit=limit,
        rechecks=recheck,
        dry_run=dry_run,
    )


def backup(
    path: str | Path | None = None, settings: Settings | None = None, *, keep: int | None = None
) -> Path:
    """Copy the store and its kept files, even during a crawl, and return the verified copy's path.

    It warns of kept files that the store has lost. `keep` prunes a folder to so many backups.
    """
    from unsolved.store import backups

    if keep is not None and keep < 1:
        raise UsageError(f"keep is {keep}: it must be at least 1")
    made = backups.make(settings or load_settings(), path, keep)
    for fault in made.faults:
        warnings.warn(f"the backup {made.path} is incomplete: {fault}", stacklevel=2)
    return made.path


def import_file(
    path: str | Path,
    settings: Settings | None = None,
    *,
    license: str | None = None,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Summary:
    """Add the rows of a JSONL, CSV or Parquet file, through tagging and dedup."""
    from unsolved.pipeline import imports

    return imports.import_collection(Path(path), settings or load_settings(), on_step, license)


def export(
    path: str | Path,
    settings: Settings | None = None,
    *,
    everything: bool = False,
    where: Filter = ANY,
    split: str | None = None,
    balanced: bool = False,
    release: str | None = None,
) -> Exported:
    """Write the accepted, unsolved problems, or every one, to a file or a dataset folder."""
    if balanced and not split:
        raise UsageError("--balanced needs the shares of a --split")
    split = f"{split}{BALANCED}" if balanced else split
    settings = settings or load_settings()
    if where != ANY:
        with transaction(settings) as connection:
            _warn_of_misses(connection, where)
    return publish(path, settings, where, everything, split, release)


def stats(settings: Settings | None = None) -> Stats:
    with transaction(settings or load_settings()) as connection:
        return queries.stats(connection)


def problems(
    settings: Settings | None = None, *, where: Filter = ANY, limit: int | None = None
) -> list[dict[str, Any]]:
    """Return records with the exported columns, in the export's order."""
    with transaction(settings or load_settings()) as connection:
        _warn_of_misses(connection, where)
        return queries.records(connection, where, limit)


def search(
    query: str,
    settings: Settings | None = None,
    *,
    by: Literal["both", "meaning", "words"] = "both",
    where: Filter = ANY,
    limit: int = 10,
) -> list[dict[str, Any]]:
    """Return the records that match best, among those accepted or to review."""
    from unsolved.pipeline.dedup.index import Index
    from unsolved.pipeline.search import best_matches

    settings = settings or load_settings()
    ids = best_matches(query, where, by, limit, settings, Index(settings))
    with transaction(settings) as connection:
        _warn_of_misses(connection, where)
        return queries.records_of(connection, ids)


def embeddings(settings: Settings | None = None) -> dict[str, Vector]:
    """Return the unit vector of each problem's self-contained statement, by id."""
    import numpy

    with transaction(settings or load_settings()) as connection:
        packed = vectors.of_statements(connection)
    return {key: numpy.frombuffer(vector, numpy.float32) for key, vector in packed.items()}


def pairs(settings: Settings | None = None) -> list[dict[str, Any]]:
    """Return the similar pairs that dedup found, the closest first."""
    with transaction(settings or load_settings()) as connection:
        return similar.all_pairs(connection)


def problem(problem_id: str, settings: Settings | None = None) -> dict[str, Any]:
    """Return the record with an id, or with the only id that starts so."""
    with transaction(settings or load_settings()) as connection:
        return queries.records_of(connection, [queries.whole_id(connection, problem_id)])[0]


def dossier(problem_id: str, settings: Settings | None = None) -> Dossier:
    """Return who posed a problem, what is known of it, and whether later work was searched for."""
    with transaction(settings or load_settings()) as connection:
        whole = queries.whole_id(connection, problem_id)
        return dossiers(connection, [whole])[whole]


def recheck(
    problem_id: str,
    settings: Settings | None = None,
    *,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Summary:
    """Look now through the papers that cite those that state a problem."""
    from unsolved.pipeline.crawl.recheck import recheck_works

    settings = settings or load_settings()
    known = dossier(problem_id, settings)
    works = [place.paper_id for place in (known.stated, *known.also_stated)]
    return recheck_works(settings, works, on_step)


def _warn_of_misses(connection: Connection, where: Filter) -> None:
    for miss in misses.warnings_for(connection, where):
        warnings.warn(miss, NoMatchWarning, stacklevel=3)
