"""Get a stored paper's files: the kept ones, or those at its path; or on request, fetch them."""

from __future__ import annotations

import hashlib
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from unsolved.records import Input, Metadata, UnreadableError
from unsolved.settings import Settings
from unsolved.sources import inputs
from unsolved.sources.local import files
from unsolved.store.works.kept import keep_file, kept_input
from unsolved.store.works.readings import Reading


def on_disk(settings: Settings, reading: Reading) -> Input:
    """Return the kept files, or else the file at its path if that is still the same."""
    return kept_input(settings.files, reading) or _at_path(settings, reading)


def _at_path(settings: Settings, reading: Reading) -> Input:
    path = Path(reading.source)
    if is_address(reading) or not os.path.isfile(path):  # noqa: PTH113, as is_file may raise
        raise UnreadableError(f"the paper's file is not kept in {settings.files}, nor at hand")
    (work,) = files.locate([path])
    given = inputs.load(work, settings.limits)
    if hashlib.sha256(given.data).hexdigest() != reading.file_hashes[0]:
        raise UnreadableError(f"{path} has changed since it was mined; mine it again")
    return given


def at_hand(settings: Settings, reading: Reading) -> Input:
    """Return exactly the files that were read, which are kept from then on."""
    if given := kept_input(settings.files, reading):
        return given
    given = _at_path(settings, reading)
    if not keep(settings, reading, given):
        raise UnreadableError(f"the TeX beside {reading.source} has changed; mine it again")
    return given


def can_fetch(reading: Reading, metadata: Metadata) -> bool:
    return bool(metadata.arxiv_id) or is_address(reading)


def fetched(settings: Settings, reading: Reading, metadata: Metadata, locator: str | None) -> Input:
    """`locator` is what the work was first asked for as."""
    from unsolved.sources import downloads
    from unsolved.sources.net.http import Web

    if not can_fetch(reading, metadata):
        raise UnreadableError(f"{reading.source} is gone, and the paper has no address")
    with closing(Web(settings)) as web:
        if metadata.arxiv_id:
            return downloads.from_arxiv(web, replace(metadata, version=reading.version), True)[0]
        if reading.source == locator:  # the user named it, so it may be a private address
            web.trust(reading.source)
        return downloads.once_more(web, reading.source)


def keep(settings: Settings, reading: Reading, given: Input) -> bool:
    """Keep some files if they are those that were read, and tell whether they are."""
    contents = {hashlib.sha256(data).hexdigest(): data for data in (given.data, given.tex) if data}
    is_same = contents.keys() >= set(reading.file_hashes)
    for file_hash in reading.file_hashes if is_same else ():
        keep_file(settings.files, file_hash, contents[file_hash])
    return is_same


def is_address(reading: Reading) -> bool:
    return reading.source.startswith(("http://", "https://"))
