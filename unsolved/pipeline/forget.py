"""Take a work or an import out of every export, or bring it back."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from unsolved.pipeline import followups
from unsolved.pipeline.dedup.dedup import Dedup, as_stored
from unsolved.pipeline.dedup.embedder import embed
from unsolved.pipeline.mine import held_downloads
from unsolved.records import UsageError
from unsolved.settings import Settings
from unsolved.sources import locators
from unsolved.store.db.connection import Connection, transaction
from unsolved.store.db.locks import crawl_lock
from unsolved.store.works import catalog, forgotten, kept, purge
from unsolved.store.works.forgotten import Entry, Target


def forget(settings: Settings, name: str, reason: str | None = None) -> Target:
    with transaction(settings) as connection:
        target = named(connection, name)
        forgotten.add(connection, target, reason, purged=False)
    return target


def erase(settings: Settings, name: str, reason: str | None = None) -> Target:
    """Forget it, and erase its text and files. If that breaks off, a second call finishes it."""
    with crawl_lock(settings):
        with transaction(settings) as connection:
            target = named(connection, name)
            forgotten.add(connection, target, reason, purged=True)
            hashes = purge.file_hashes(connection, target)
            purge.erase(connection, target)
            unshared = kept.unread(connection, hashes)
        held = held_downloads.of_work(settings, target.work_id)
        kept.discard([*(settings.files / name for name in unshared), *held, settings.index])
        purge.rewrite(settings)
    return target


def undo(settings: Settings, name: str) -> tuple[Target, Entry]:
    with transaction(settings) as connection:
        target = named(connection, name)
        entry = forgotten.remove(connection, target)
        if not entry:
            raise UsageError(f"{target.name} is not forgotten")
        if target.work_id and not target.work_id.startswith("import:"):
            followups.link(connection, {target.work_id})
    stored = as_stored(settings)
    Dedup(stored).follow_settings(
        partial(embed, model_name=stored.embedding_model, device=stored.embedding_device)
    )
    return target, entry


def listed(settings: Settings) -> list[Entry]:
    with transaction(settings) as connection:
        return forgotten.entries(connection)


def named(connection: Connection, name: str) -> Target:
    """Take a work's id, locator or file, or an import's file, which need not exist any longer."""
    locator, path = locators.parse(name), Path(name).expanduser()
    places = str(path.absolute()), str(path.resolve())
    aliases = [f"path:{place}" for place in places]
    if locator:
        aliases = [f"path:{locator.value}" if locator.scheme == "url" else locator.key, *aliases]
    imports = forgotten.imports(connection)
    if file := next((file for file in imports if file in places), None):
        return forgotten.of_import(connection, file)
    for alias in aliases:
        if work_id := catalog.named(connection, name, alias):
            return forgotten.of_work(connection, work_id)
    files = [file for file in imports if Path(file).name == name]
    if len(files) > 1:
        raise UsageError(f"several imports are named {name}; give one of {', '.join(files)}")
    if not files:
        raise UsageError(
            f"the store has no work or import {name}; give a paper_id, an arXiv id, DOI or Zbl"
            " number, or the path of a file that was mined or imported"
        )
    return forgotten.of_import(connection, files[0])
