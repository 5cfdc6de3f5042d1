"""Put a site's files into a folder, in place of the last build's and beside any others."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from unsolved.records import StoppedError, UsageError

_LIST = ".unsolved-site"  # the files that are ours to replace or remove


def check(folder: Path, store: Path) -> None:
    if store.resolve().is_relative_to(folder.resolve()):
        raise UsageError(
            f"cannot build a site in {folder}: the store is there, and would be published with it"
        )
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"cannot build a site in {folder}: it is a file")
    if not folder.absolute().parent.is_dir():
        raise UsageError(f"cannot build a site in {folder}: {folder.parent} does not exist")


def write(folder: Path, files: Iterable[tuple[str, str | bytes]]) -> int:
    """Return their number. One that is unchanged keeps its time, so that an upload skips it."""
    try:
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
            drafts: dict[str, Path] = {}
            for name, content in files:
                drafts[name] = Path(scratch, str(len(drafts)))
                drafts[name].write_bytes(content.encode() if isinstance(content, str) else content)
            _install(folder, drafts)
    except OSError as error:
        raise StoppedError(f"{folder} cannot be written: {error}") from error
    return len(drafts)


def refuse_if_ours(path: Path) -> None:
    """Keep a digest or a document, which withholds no text, from replacing a site's file."""
    whole = path.resolve()
    if any(whole.relative_to(root).as_posix() in _listed(root) for root in whole.parents):
        raise UsageError(
            f"cannot write {path}: it is part of a site, and this would withhold no text"
        )


def _listed(folder: Path) -> set[str]:
    listed = folder / _LIST
    return set(listed.read_text(errors="replace").split() if listed.exists() else ())


def _install(folder: Path, drafts: dict[str, Path]) -> None:
    listed, ours = folder / _LIST, _listed(folder)
    if taken := [name for name in drafts.keys() - ours if (folder / name).exists()]:
        raise UsageError(f"cannot build a site in {folder}: its {min(taken)} would be overwritten")
    # First, so that the next build can clear up after one that was killed.
    listed.write_text("\n".join(sorted(ours | drafts.keys())))
    for name, draft in drafts.items():
        path = folder / name
        if not (path.exists() and path.read_bytes() == draft.read_bytes()):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
    for name in ours - drafts.keys():
        _remove(folder.resolve(), name)
    listed.write_text("\n".join(sorted(drafts)))


def _remove(folder: Path, name: str) -> None:
    path = (folder / name).resolve()
    if folder in path.parents:  # the list may have come from someone else's repository
        path.unlink(missing_ok=True)
        with suppress(OSError):  # at the first that is not empty
            for parent in path.parents[: path.parents.index(folder)]:
                parent.rmdir()
