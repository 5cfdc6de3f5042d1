"""An export from start to finish: select, split, withhold, record the release, write."""

from __future__ import annotations

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from unsolved.publishing import dataset
from unsolved.records import UsageError
from unsolved.settings import Settings
from unsolved.store.db.connection import rows, transaction
from unsolved.store.db.drafts import written
from unsolved.store.exports import releases, shared_rows, sides, table
from unsolved.store.exports.releases import Release
from unsolved.store.problems import similar
from unsolved.store.query.filters import Filter, parts

_DOCUMENTS = (".tex", ".md", ".html", ".bib")


@dataclass(frozen=True)
class Exported:
    rows: int
    left_out: int  # of the store's problems
    is_folder: bool
    with_text: int  # fewer than `rows` only in a dataset folder
    splits: dict[str, int]
    release: Release | None
    as_typed: int = 0  # formulas, commands and characters that a TeX document cannot typeset


def publish(
    target: str | Path,
    settings: Settings,
    wanted: Filter,
    everything: bool,
    split: str | None,
    release_name: str | None,
) -> Exported:
    path = Path(target)
    is_folder = str(target).endswith("/") or not path.suffix
    is_document = not is_folder and path.suffix.lower() in _DOCUMENTS
    table.check_target(path, is_folder, _DOCUMENTS)
    if is_document and (split or release_name is not None):
        raise UsageError("a document takes no --split or --release: those are for tables")
    if is_document:
        return _document(path, settings, wanted, everything)
    if release_name is not None and not release_name.strip():
        raise UsageError("a release needs a name")
    shares = sides.shares(split) if split else None
    with transaction(settings) as connection:
        stored = table.stored(connection)
        if not (is_folder or shares or release_name):  # so nothing needs the rows in a table
            count = table.write(connection, path, *table.query(wanted, everything))
            return Exported(count, stored - count, False, count, {}, None)
        count = table.select(connection, wanted, everything)
        if (is_folder or release_name) and not count:
            raise UsageError("no problem is selected, so there is nothing to publish")
        splits = sides.split(connection, shares) if shares else {}
        with_text = shared_rows.withhold(connection, settings.open_licenses) if is_folder else count
        used = {
            "unsolved": version("unsolved"),
            "dedup (model, thresholds, rules)": similar.dedup_settings(connection),
            "rows": "all"
            if everything
            else "accepted and unsolved, unless a filter says otherwise",
            **{name: str(part) for name, part in parts(wanted).items()},
            **({"split": split} if split else {}),
            **({"open_licenses": ", ".join(settings.open_licenses)} if is_folder else {}),
        }
        release, manifest = (
            releases.record(connection, release_name, used) if release_name else (None, None)
        )
        if is_folder:
            named = {"release": release_name} if release_name else {}
            dataset.write_folder(connection, path, splits, named | used, manifest)
        else:
            table.write(connection, path)
            if manifest:
                with written(path.with_name(f"{path.name}.manifest.json")) as draft:
                    draft.write_text(json.dumps(manifest, indent=1))
    return Exported(count, stored - count, is_folder, with_text, splits, release)


def _document(path: Path, settings: Settings, wanted: Filter, everything: bool) -> Exported:
    from unsolved.publishing import documents
    from unsolved.publishing.entries import entry

    with transaction(settings) as connection:
        stored = table.stored(connection)
        records = rows(connection, *table.query(wanted, everything))
    as_typed = documents.write(path, [entry(record) for record in records])
    return Exported(len(records), stored - len(records), False, len(records), {}, None, as_typed)
