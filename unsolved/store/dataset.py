"""Write a dataset folder with its Hugging Face card, holding only text that may be passed on."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from unsolved.records import StoppedError, UsageError
from unsolved.store.connection import Connection, Row, value
from unsolved.store.export import ROWS, write
from unsolved.store.selecting import LICENSE

_MARK = "Made by `unsolved`"
_KEPT_BELOW = "<!-- What you write below this line is kept. -->\n"
_OURS = ("README.md", "manifest.json", "data")
_TEXTS = (
    "original_question",
    "self_contained_problem",
    "status_search_result",
    "context",
)
_LOCAL = r"^(?:file://|/|[A-Za-z]:\\).*[/\\]"
_COUNTED = {
    "Subject": "taxonomy_level_1",
    "Status": "open_status",
    "Source": """CASE WHEN regexp_matches(question_link, '^https?://')
        THEN regexp_extract(question_link, '//([^/]+)', 1) ELSE 'a file' END""",
    "Licence": LICENSE.format("license"),
    "State": "state",
    "Engine": "engine",
}


def withhold(connection: Connection, allowed: Collection[str]) -> int:
    """Empty the text of rows under other licences, drop local paths, and count the rest."""
    texts = ", ".join(f"if(text_included, {name}, NULL) AS {name}" for name in _TEXTS)
    paths = ", ".join(
        f"regexp_replace({name}, $local, '') AS {name}"
        for name in ("source", "locator", "question_link")
    )
    own = "split_part(item ->> 'url', '#', 1) = split_part(question_link, '#', 1)"
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE {ROWS} AS
        SELECT * EXCLUDE (place) REPLACE ({texts}, {paths},
            []::VARCHAR[] AS review_details,  -- they may quote other papers
            list_transform(status_evidence_urls, lambda url: regexp_replace(url, $local, ''))
                AS status_evidence_urls,
            -- Another paper's sentence is under that paper's licence.
            to_json(list_transform(TRY_CAST(status_evidence AS JSON[]), lambda item: json_object(
                'title', item ->> 'title', 'url', regexp_replace(item ->> 'url', $local, ''),
                'snippet', if(text_included AND {own}, item ->> 'snippet', NULL),
                'claim', item ->> 'claim')))::VARCHAR AS status_evidence)
        FROM (SELECT *, rowid AS place, {LICENSE.format("license")} IN
            (SELECT {LICENSE.format("name")} FROM unnest($allowed::VARCHAR[]) t(name))
                AS text_included
            FROM {ROWS})
        ORDER BY place""",
        {"allowed": list(allowed), "local": _LOCAL},
    )
    return int(value(connection, f"SELECT count(*) FROM {ROWS} WHERE text_included"))


def write_folder(
    connection: Connection,
    folder: Path,
    splits: dict[str, int],
    settings: Row,
    manifest: Row | None,
) -> None:
    """Replace an earlier export's files, and leave others, such as .git, alone."""
    card = folder / "README.md"
    if any((folder / name).exists() for name in _OURS) and not (
        card.is_file() and _MARK.encode() in card.read_bytes()
    ):
        raise UsageError(f"cannot export to {folder}: it has files that would be overwritten")
    try:
        old_card = card.read_text(encoding="utf-8", errors="replace") if card.exists() else ""
        (folder / "data").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
            draft = Path(scratch)
            (draft / "data").mkdir()
            names = [name for name, size in (splits or {"train": 1}).items() if size]
            for name in names:
                only = f"WHERE split = '{name}'" * bool(splits)
                write(connection, draft / f"data/{name}.parquet", f"FROM {ROWS} {only}")
            added = old_card.partition(_KEPT_BELOW)[2]
            new_card = f"{_card(connection, names, settings)}\n{_KEPT_BELOW}{added}"
            (draft / "README.md").write_text(new_card, encoding="utf-8")
            if manifest:
                (draft / "manifest.json").write_text(json.dumps(manifest, indent=1))
            for old in ("manifest.json", *re.findall(r"path: (data/\w+\.parquet)", old_card)):
                if not (draft / old).exists():
                    (folder / old).unlink(missing_ok=True)
            for file in [path for path in draft.rglob("*") if path.is_file()]:
                file.replace(folder / file.relative_to(draft))
    except OSError as error:
        raise StoppedError(f"{folder} cannot be written: {error}") from error


def _card(connection: Connection, splits: list[str], settings: Row) -> str:
    query = f"""SELECT count(*), count(DISTINCT paper_id), count(*) FILTER (text_included),
        count(reviewed_at) FROM {ROWS}"""
    ((total, works, with_text, reviewed),) = connection.execute(query).fetchall()
    files = "".join(f"  - split: '{name}'\n    path: data/{name}.parquet\n" for name in splits)
    counted = _COUNTED | ({"Split": "split"} if settings.get("split") else {})
    counts = f"SELECT {{}}, count(*) FROM {ROWS} GROUP BY 1 ORDER BY 2 DESC, 1"
    tables = "\n".join(
        _table(name, "Problems", connection.execute(counts.format(column)).fetchall())
        for name, column in counted.items()
    )
    return f"""---
pretty_name: Open problems in mathematics
license: other
license_name: per-row
tags:
- mathematics
- open-problems
configs:
- config_name: default
  data_files:
{files}---

# Open problems in mathematics

{_MARK}: {total} problems from {works} works.
A person has decided on {reviewed} of them; the `state` of the others comes from automatic checks.
A status is what the source or a reviewer says, as of `status_as_of`.

## Licences

Each row's text is under the licence of the work that it quotes, in `license`; credit `authors`.
{with_text} rows have their text. The other {total - with_text} have only an id, a link,
metadata and tags, because no licence is known that lets their text be passed on (`text_included`).

## Counts

{tables}
## Settings

{_table("Setting", "Value", settings.items())}"""


def _table(first: str, second: str, cells: Iterable[tuple[object, object]]) -> str:
    def inert(cell: object) -> str:
        return re.sub(r"([\\`*_\[\]<>|&!])", r"\\\1", " ".join(str(cell).split()))

    lines = "".join(f"| {inert(name)} | {inert(content)} |\n" for name, content in cells)
    return f"| {first} | {second} |\n|---|---|\n{lines}"
