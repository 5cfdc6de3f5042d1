"""Word a dataset's Hugging Face card."""

from __future__ import annotations

import re
from collections.abc import Iterable

from unsolved.records.assessment import Finding
from unsolved.records.estimate import wilson
from unsolved.store.db.connection import Connection, Row
from unsolved.store.exports import shared_rows
from unsolved.store.problems.assessments import last_finding
from unsolved.text.encoding import harmless
from unsolved.text.words import counted

MARK = "Made by `unsolved`"
AUDIT = 30, 62  # the built-in engine's usable and audited records, as in docs/quality.md
_USABLE = (
    "A usable record stands alone, is a real problem, is faithful to its paper and has the right"
    " status."
)


def card_for(connection: Connection, splits: list[str], settings: Row) -> str:
    totals = shared_rows.totals(connection)
    files = "".join(f"  - split: '{name}'\n    path: data/{name}.parquet\n" for name in splits)
    counts = shared_rows.breakdowns(connection, bool(settings.get("split")))
    tables = "\n".join(_table(name, "Problems", cells) for name, cells in counts.items())
    found = last_finding(connection)
    declared = f"The publisher declared the licence of {counted(totals.declared, 'row')}.\n"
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

{MARK}: {totals.rows} problems from {totals.works} works.
A person has decided on {totals.reviewed} of them; the `state` of the others comes from automatic \
checks.
A status is what the source or a reviewer says, as of `status_as_of`.
{_quality(found) if found else _error_rate_elsewhere(totals)}
## Licences

Each row's text is under the licence of the work that it quotes, in `license`; credit `authors`.
{totals.with_text} rows have their text.
{declared if totals.declared else ""}{_withheld(shared_rows.withheld(connection))}
## Counts

{tables}
## Settings

{_table("Setting", "Value", settings.items())}"""


def _quality(found: Finding) -> str:
    low, high = wilson(found.usable, found.judged)
    unsourced = f"Imported records ({found.without_paper} of these) were judged without a paper.\n"
    return f"""
## Quality

{found.usable / found.judged:.0%} of a random sample of accepted records were usable \
(95% Wilson interval {low:.0%} to {high:.0%}; n = {found.judged}).
So the measured error rate is {1 - found.usable / found.judged:.0%}.
The figure is model-labelled, by {_inert(found.model)} on {found.made_at:%Y-%m-%d}.
{_USABLE}
The sample (seed {found.seed}) was drawn from all {found.population} such records of the store, \
whatever this export selects.
Its failures count in the figure even where they have since been taken out.
{unsourced if found.without_paper else ""}"""


def _error_rate_elsewhere(totals: shared_rows.Totals) -> str:
    usable, judged = AUDIT
    low, high = wilson(judged - usable, judged)
    builtin = f"""\
{totals.by_builtin_alone} of its rows were accepted by the built-in engine with no review. In a \
model-labelled audit of such records from other papers, {1 - usable / judged:.0%} were not usable \
(95% Wilson interval {low:.0%} to {high:.0%}; n = {judged}).
{_USABLE}
"""
    return f"""
## Error rate

No sample of this corpus has been audited.
{builtin if totals.by_builtin_alone else ""}"""


def _withheld(reasons: dict[str, int]) -> str:
    if not reasons:
        return ""
    return f"""
The other {sum(reasons.values())} have only an id, a link, metadata and tags \
(`text_included` is false).

{_table("Withheld because", "Problems", reasons.items())}
To rebuild their text from arXiv for your own use, download this folder and run \
`unsolved rehydrate FOLDER`.
It checks each text against the hash in `recipe`, and lists the rows that it cannot rebuild.
"""


def _inert(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&!])", r"\\\1", harmless(" ".join(str(text).split())))


def _table(first: str, second: str, cells: Iterable[tuple[object, object]]) -> str:
    lines = "".join(f"| {_inert(name)} | {_inert(content)} |\n" for name, content in cells)
    return f"| {first} | {second} |\n|---|---|\n{lines}"
