"""The Python API. Each function imports what it runs, so that the light ones start fast."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from unsolved.pipeline.report import Step, Summary
from unsolved.records import State, UsageError
from unsolved.settings import Settings, load_settings
from unsolved.store import export as exporting
from unsolved.store import queries
from unsolved.store.connection import transaction


def mine(
    inputs: str | Path | Iterable[str | Path],
    settings: Settings | None = None,
    *,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Summary:
    """Mine files and folders into the store. An input that fails is listed in the summary."""
    from unsolved.pipeline import mining

    paths = [inputs] if isinstance(inputs, str | Path) else inputs
    return mining.mine(paths, settings or load_settings(), on_step)


def import_file(
    path: str | Path,
    settings: Settings | None = None,
    *,
    on_step: Callable[[Step], None] = lambda _: None,
) -> Summary:
    """Add the rows of a JSONL, CSV or Parquet file, through tagging and dedup."""
    from unsolved.pipeline import importing

    return importing.import_collection(Path(path), settings or load_settings(), on_step)


def export(path: str | Path, settings: Settings | None = None, *, everything: bool = False) -> int:
    """Write the accepted, unsolved problems, or every one, and return how many."""
    with transaction(settings or load_settings()) as connection:
        return exporting.export(connection, Path(path), everything)


def stats(settings: Settings | None = None) -> queries.Stats:
    with transaction(settings or load_settings()) as connection:
        return queries.stats(connection)


def problems(
    settings: Settings | None = None, *, state: State | None = None, limit: int | None = None
) -> list[dict[str, Any]]:
    """Return records with the exported columns, in the export's order."""
    with transaction(settings or load_settings()) as connection:
        return queries.records(connection, "", state and State(state), limit)


def problem(problem_id: str, settings: Settings | None = None) -> dict[str, Any]:
    """Return the record with an id, or with the only id that starts so."""
    with transaction(settings or load_settings()) as connection:
        found = queries.records(connection, problem_id, None, limit=2)
    if len(found) != 1:
        raise UsageError(
            f"{'several problems have' if found else 'no problem has'} an id that starts"
            f" {problem_id!r}"
        )
    return found[0]
