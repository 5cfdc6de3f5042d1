"""Check the store and what it needs of this machine, changing nothing."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator

from unsolved.pipeline.dedup import embedder, encoders, index_file
from unsolved.pipeline.doctor.check import Check
from unsolved.records import StoppedError, UnsolvedError
from unsolved.settings import Settings
from unsolved.store.db.connection import format_of, migrations, opened
from unsolved.store.db.copies import read_through
from unsolved.store.works import kept
from unsolved.text.words import counted

_LEAST_FREE, _AMPLE_FREE = 0.2e9, 2e9  # bytes; the second beyond a copy of the store


def checks(settings: Settings, offline: bool) -> Iterator[Check]:
    yield from _store(settings)
    yield _index(settings)
    yield _disk(settings)
    yield _embedding_model(settings, offline)
    yield _tesseract()


def _store(settings: Settings) -> Iterator[Check]:
    folder = settings.db.absolute().parent
    if not os.access(folder, os.W_OK) or (
        settings.db.exists() and not os.access(settings.db, os.W_OK)
    ):
        advice = "make the folder, mend its permissions, or set db"
        yield Check("store's folder", "failed", f"{settings.db} cannot be written", advice)
    if not settings.db.exists():
        advice = "`unsolved mine` or `crawl` makes one; if you have one, pass --db"
        yield Check("store", "warning", f"there is none at {settings.db}", advice)
        return
    try:
        with opened(settings, as_is=True) as connection:
            version, tables = format_of(connection, settings), read_through(connection)
            needed = kept.needed(connection) if version else {}
    except UnsolvedError as error:
        detail, _, advice = str(error).partition("; ")
        yield Check("store", "failed", detail, advice or "check db, and what else has it open")
        return
    older = "; the next command upgrades its format" if version < len(migrations()) else ""
    problems = counted(tables.get("problems", (0, 0))[0], "problem")
    yield Check("store", "ok", f"{problems}, and every table reads{older}")
    if lost := [s for name, s in needed.items() if not kept.is_sound(settings.files / name)]:
        detail = f"{len(lost)} of {len(needed)} are missing or damaged, as is that of {min(lost)}"
        advice = (
            f"name those papers to `unsolved mine` again, or copy a backup's to {settings.files}"
        )
        yield Check("kept files", "failed", detail, advice)
    else:
        yield Check("kept files", "ok", f"{len(needed)} match their hashes")


def _index(settings: Settings) -> Check:
    if not settings.index.exists():
        return Check("index", "ok", "there is no file; only a large store makes one")
    if cached := index_file.read(settings.index):
        return Check("index", "ok", f"{cached[0].ntotal} vectors match their checksum")
    return Check("index", "warning", f"{settings.index} is damaged", "delete it; it is rebuilt")


def _disk(settings: Settings) -> Check:
    folder = next(path for path in settings.db.absolute().parents if path.is_dir())
    free = shutil.disk_usage(folder).free
    ample = _AMPLE_FREE + (settings.db.stat().st_size if settings.db.exists() else 0)
    detail = f"{free / 1e9:.1f} GB free in {folder}"
    if free >= ample:
        return Check("disk", "ok", detail)
    advice = f"keep {ample / 1e9:.1f} GB free: an upgrade copies the store"
    return Check("disk", "failed" if free < _LEAST_FREE else "warning", detail, advice)


def _embedding_model(settings: Settings, offline: bool) -> Check:
    title, name = "embedding model", settings.embedding_model
    if offline and not encoders.is_on_disk(name):
        advice = "check embedding_model, and run once with a network to download it"
        return Check(title, "failed", f"{name} is not on this machine", advice)
    try:
        (vector,) = embedder.embed(["Is it so?"], name, settings.embedding_device).values()
    except StoppedError as error:
        return Check(title, "failed", str(error), "check embedding_model and embedding_device")
    return Check(title, "ok", f"{name} gives {len(vector)} dimensions")


def _tesseract() -> Check:
    advice = "install it, with English: apt install tesseract-ocr, or brew install tesseract"
    try:
        listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return Check("Tesseract", "warning", "it does not run, so scans cannot be read", advice)
    if b"eng" not in (listed.stdout + listed.stderr).split():
        return Check("Tesseract", "warning", "it has no English, so scans cannot be read", advice)
    return Check("Tesseract", "ok", "it runs, and has English")
