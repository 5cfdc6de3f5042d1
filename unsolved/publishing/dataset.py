"""Write a dataset folder with its Hugging Face card, holding only text that may be passed on."""

from __future__ import annotations

import json
import re
import tempfile
from pathlib import Path

from unsolved.publishing.card import MARK, card_for
from unsolved.publishing.recipes import FOUND_QUOTES, recipe_for
from unsolved.records import StoppedError, UsageError
from unsolved.store.db.connection import Connection, Row
from unsolved.store.exports.recipe_rows import add_recipes
from unsolved.store.exports.shared_rows import withheld_in
from unsolved.store.exports.table import write_side

_KEPT_BELOW = "<!-- What you write below this line is kept. -->\n"
_OURS = ("README.md", "manifest.json", "data")
_DATA_FILE = re.compile(r"path: (data/\w+\.parquet)")


def write_folder(
    connection: Connection,
    folder: Path,
    splits: dict[str, int],
    settings: Row,
    manifest: Row | None,
) -> None:
    """Replace an earlier export's files, and leave others, such as .git, alone."""
    if (folder / FOUND_QUOTES).exists():
        raise UsageError(
            f"cannot export to {folder}: it is a rehydrated copy, which holds withheld text"
        )
    card = folder / "README.md"
    if any(_holds_anything(folder / name) for name in _OURS) and not (
        card.is_file() and MARK.encode() in card.read_bytes()
    ):
        raise UsageError(f"cannot export to {folder}: it has files that would be overwritten")
    add_recipes(connection, lambda row: recipe_for(row).model_dump_json(exclude_defaults=True))
    try:
        old_card = card.read_text(encoding="utf-8", errors="replace") if card.exists() else ""
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
            draft = Path(scratch)
            (draft / "data").mkdir()
            names = [name for name, size in (splits or {"train": 1}).items() if size]
            for name in names:
                write_side(connection, draft / f"data/{name}.parquet", name if splits else None)
            added = old_card.partition(_KEPT_BELOW)[2]
            new_card = f"{card_for(connection, names, settings)}\n{_KEPT_BELOW}{added}"
            (draft / "README.md").write_text(new_card, encoding="utf-8")
            if manifest:
                (draft / "manifest.json").write_text(json.dumps(manifest, indent=1))
            for old in ("manifest.json", *_DATA_FILE.findall(old_card)):
                if not (draft / old).exists():
                    (folder / old).unlink(missing_ok=True)
            (folder / "data").mkdir(exist_ok=True)
            # The card first: it marks the folder as ours for a second try.
            for file in sorted(
                filter(Path.is_file, draft.rglob("*")), key=lambda f: f.name != card.name
            ):
                file.replace(folder / file.relative_to(draft))
    except OSError as error:
        raise StoppedError(f"{folder} cannot be written: {error}") from error


def withheld(folder: Path) -> dict[str, int]:
    """Count a dataset's rows without text, by why they have none."""
    card = (folder / "README.md").read_text(encoding="utf-8").partition(_KEPT_BELOW)[0]
    return withheld_in([folder / name for name in _DATA_FILE.findall(card)])


def _holds_anything(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()
