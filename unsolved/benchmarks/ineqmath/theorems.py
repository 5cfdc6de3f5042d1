"""Read the theorems that a solution is annotated with."""

from __future__ import annotations

from dataclasses import dataclass

from unsolved.benchmarks.benchmark import Item, structured


@dataclass(frozen=True)
class Theorem:
    kind: str
    text: str


def theorems(item: Item) -> list[Theorem]:
    found = structured(item.row.get("theorems"))
    return [
        Theorem(str(entry.get("Theorem_Category") or name), str(entry["Theorem"]))
        for name, entry in (found.items() if isinstance(found, dict) else ())
        if isinstance(entry, dict) and entry.get("Theorem")
    ]
