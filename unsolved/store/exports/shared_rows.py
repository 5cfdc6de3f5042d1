"""Make the exported rows fit to pass on, and count them for a dataset's card."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from unsolved.store.db.connection import Connection, value
from unsolved.store.exports.table import ROWS
from unsolved.store.query.filters import LICENSE

_TEXTS = (
    "original_question",
    "self_contained_problem",
    "status_search_result",
    "context",
    "supplied_definitions",
)
_LOCAL = r"^(?:file://|/|[A-Za-z]:\\).*[/\\]"  # "/home/me/papers/"
_VERDICT = "(may be |partially.)?solved|open|unknown"  # an import's claim may be a sentence
_COUNTED = {
    "Subject": "taxonomy_level_1",
    "Status": "open_status",
    "Source": """CASE WHEN regexp_matches(question_link, '^https?://')
        THEN regexp_extract(question_link, '//([^/]+)', 1) ELSE 'a file' END""",
    "Licence": LICENSE.format("license"),
    "State": "state",
    "Engine": "engine",
}
_WHY = f"""CASE WHEN text_included THEN NULL
    WHEN {LICENSE.format("license")} <> 'unknown'
        THEN 'its licence, ' || {LICENSE.format("license")} || ', is not in open_licenses'
    WHEN question_link LIKE '%://arxiv.org/%' THEN 'no licence is known; the paper is on arXiv'
    ELSE 'no licence is known' END"""


@dataclass(frozen=True)
class Totals:
    rows: int
    works: int
    with_text: int
    reviewed: int
    declared: int  # whose licence a person gave
    by_builtin_alone: int  # accepted by that engine, with no review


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
                'claim', if(text_included OR regexp_full_match(item ->> 'claim', $verdict),
                    item ->> 'claim', NULL))))::VARCHAR AS status_evidence),
            {_WHY} AS withheld_because
        FROM (SELECT *, rowid AS place, {LICENSE.format("license")} IN
            (SELECT {LICENSE.format("name")} FROM unnest($allowed::VARCHAR[]) t(name))
                AS text_included
            FROM {ROWS})
        ORDER BY place""",
        {"allowed": list(allowed), "local": _LOCAL, "verdict": _VERDICT},
    )
    return int(value(connection, f"SELECT count(*) FROM {ROWS} WHERE text_included"))


def withheld(connection: Connection) -> dict[str, int]:
    """Count the rows that `withhold` emptied, by its reasons."""
    query = f"""SELECT withheld_because, count(*) FROM {ROWS} WHERE NOT text_included
        GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(connection.execute(query).fetchall())


def withheld_in(files: Sequence[Path]) -> dict[str, int]:
    import pyarrow.parquet

    names = ["text_included", "withheld_because"]
    table = pyarrow.concat_tables(pyarrow.parquet.ParquetFile(f).read(names) for f in files)
    with duckdb.connect() as memory:
        return withheld(memory.register(ROWS, table))


def totals(connection: Connection) -> Totals:
    query = f"""SELECT count(*), count(DISTINCT paper_id), count(*) FILTER (text_included),
        count(reviewed_at),
        count(*) FILTER (license NOTNULL
            AND paper_id IN (SELECT id FROM works WHERE is_license_declared)),
        count(*) FILTER (engine = 'builtin' AND state = 'accepted' AND reviewed_at IS NULL)
        FROM {ROWS}"""
    return Totals(*connection.execute(query).fetchall()[0])


def breakdowns(connection: Connection, is_split: bool) -> dict[str, list[tuple[object, int]]]:
    counted = _COUNTED | ({"Split": "split"} if is_split else {})
    counts = f"SELECT {{}}, count(*) FROM {ROWS} GROUP BY 1 ORDER BY 2 DESC, 1"
    return {name: connection.execute(counts.format(c)).fetchall() for name, c in counted.items()}
