"""Split the exported rows so that no paper, and no two related problems, are on two sides."""

from __future__ import annotations

import json
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from unsolved.records import UsageError
from unsolved.store.db.connection import Connection, insert, rows
from unsolved.store.exports import dealing, releases
from unsolved.store.exports.table import ROWS
from unsolved.store.query import filters
from unsolved.text.words import counted

BALANCED = ",balanced"  # may end the shares

_log = logging.getLogger(__name__)

# Imported rows that name no paper share a work, but not a paper.
_PAPERS = """SELECT p.id,
    if(work_id LIKE 'import:%' AND title IS NULL AND link IS NULL, p.id, work_id)
    FROM problems p JOIN works w ON w.id = work_id JOIN latest ON problem_id = p.id"""


@dataclass(frozen=True)
class Shares:
    parts: Mapping[str, float]  # they sum to 1
    is_balanced: bool = False


def shares(text: str) -> Shares:
    """Read "0.1", the test share, or "train=80,validation=10,test=10"."""
    return Shares(_parts(text.removesuffix(BALANCED)), text.endswith(BALANCED))


def _parts(text: str) -> dict[str, float]:
    number = r"\d*\.?\d+"
    if re.fullmatch(number, text) and 0 < float(text) < 1:
        return {"train": 1 - float(text), "test": float(text)}
    parts = [
        re.fullmatch(rf"\s*([a-z]\w*)\s*[=:]\s*({number})%?\s*", part, re.A)
        for part in text.split(",")
    ]
    named = {part[1]: float(part[2]) for part in parts if part and float(part[2])}
    if len(named) < max(len(parts), 2):
        raise UsageError(f"--split {text} must be a test share such as 0.1, or like train=9,test=1")
    if "all" in named:
        raise UsageError("a split cannot be named all, which the datasets library reserves")
    return {name: share / sum(named.values()) for name, share in named.items()}


def split(connection: Connection, wanted: Shares) -> dict[str, int]:
    """Add the column `split`, and return each side's size. A released row keeps its side."""
    papers = dict(connection.execute(_PAPERS).fetchall())
    groups = _groups(connection, papers)
    ids = [row["id"] for row in rows(connection, f"SELECT id FROM {ROWS}")]
    released = _released(connection, wanted, groups, ids)
    by_paper, by_group = _most_common(released, papers), _most_common(released, groups)
    sides = {
        key: side
        for key in ids
        if (side := released.get(key) or by_paper.get(papers[key]) or by_group.get(groups[key]))
    }
    _warn_of_joins(sides, groups)
    free = Counter(groups[key] for key in ids if key not in sides)
    deal = dealing.balanced if wanted.is_balanced else dealing.by_hash
    dealt = deal(free, wanted.parts, Counter(sides.values()))
    sides |= {key: dealt[groups[key]] for key in ids if key not in sides}
    connection.execute("CREATE TEMP TABLE sides (id VARCHAR, split VARCHAR)")
    insert(connection, "sides", [{"id": key, "split": side} for key, side in sides.items()])
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE {ROWS} AS
        SELECT r.*, split FROM {ROWS} r JOIN sides USING (id) ORDER BY r.rowid"""
    )
    sizes = Counter(sides.values())
    if wanted.is_balanced and ids and (off := dealing.miss(sizes, wanted.parts)) > dealing.NEAR:
        _log.warning(
            "a side is %.1f points off its share: of %s, releases have fixed %d, and the largest"
            " group of the others, which stays together, has %d",
            100 * off,
            counted(len(ids), "row"),
            len(ids) - free.total(),
            max(free.values(), default=0),
        )
    return {name: sizes[name] for name in wanted.parts}


def _groups(connection: Connection, papers: Mapping[str, str]) -> dict[str, str]:
    """Return for each problem the first of the papers that are joined to its own."""
    leaders = {paper: paper for paper in papers.values()}

    def leader(paper: str) -> str:
        while leaders[paper] != paper:
            leaders[paper] = leaders[leaders[paper]]
            paper = leaders[paper]
        return paper

    for first, second in connection.execute(filters.links()).fetchall():
        low, high = sorted((leader(papers[first]), leader(papers[second])))
        leaders[high] = low
    return {key: leader(paper) for key, paper in papers.items()}


def _released(
    connection: Connection, wanted: Shares, groups: Mapping[str, str], ids: list[str]
) -> dict[str, str]:
    """Return the side that each row was first released on. Other names make another split."""
    released: dict[str, str] = {}
    exported = set(ids)
    for release in rows(connection, "FROM releases ORDER BY number"):
        text = json.loads(release["manifest"])["settings"].get("split")
        parts = shares(text).parts if text else {}
        if parts.keys().isdisjoint(wanted.parts):
            continue
        for key, side in releases.sides(connection, release["number"], list(parts)).items():
            if key not in groups or key in released:
                continue
            side = side or dealing.drawn(groups[key], parts)
            if side in wanted.parts:
                released[key] = side
            elif key in exported:
                raise UsageError(
                    f"the release {release['name']} has rows in {side}, and a released row never"
                    f" changes side; give {side} a share, or give every side a new name"
                )
    return released


def _most_common(sides: Mapping[str, str], units: Mapping[str, str]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, side in sorted(sides.items()):
        counts[units[key]][side] += 1
    return {unit: own.most_common(1)[0][0] for unit, own in counts.items()}


def _warn_of_joins(sides: Mapping[str, str], groups: Mapping[str, str]) -> None:
    seen = Counter(group for group, _ in {(groups[key], side) for key, side in sides.items()})
    if joined := sorted(group for group, count in seen.items() if count > 1):
        _log.warning(
            "rows that were released on different sides have since become related, and keep their"
            " sides (%s, as that of %s)",
            counted(len(joined), "group"),
            joined[0],
        )
