"""Read a dataset's files for their recipes, and copy them with the text that was found."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet
from pydantic import ValidationError

from unsolved.publishing.recipes import Recipe, paper_of
from unsolved.records import UsageError
from unsolved.store.db.connection import Row
from unsolved.store.db.drafts import written

_BATCH = 1000  # rows
_TEXTS = ("original_question", "self_contained_problem", "context", "status_search_result")
_NEEDED = {"id", "question_link", "text_included", "recipe", "status_evidence", *_TEXTS}
_STRING = pyarrow.string()
_TYPES = dict.fromkeys(_TEXTS, _STRING) | {
    "context": pyarrow.list_(
        pyarrow.struct({"term": _STRING, "page": pyarrow.int32(), "quote": _STRING})
    ),
    "supplied_definitions": pyarrow.list_(pyarrow.struct({"term": _STRING, "definition": _STRING})),
}
_REWORDED = "it is not in the paper's words: a model or a person wrote it"
_UNLIKE = "what its recipe gives does not have the right hash"


@dataclass(frozen=True)
class Gap:
    """A row that could not be rebuilt, or not in full."""

    id: str
    paper: str
    columns: list[str]
    cause: str


def data_files(dataset: Path) -> list[Path]:
    files = sorted((dataset / "data").glob("[!.]*.parquet"))  # macOS adds "._train.parquet"
    if not files:
        raise UsageError(f"{dataset} is not a dataset folder: it has no data/*.parquet")
    ours = [file for file in files if {*_opened(file).schema_arrow.names} >= _NEEDED]
    if not ours:
        raise UsageError(
            f"{dataset} has no recipes to rebuild its text from; its publisher can add them by"
            " exporting it with this release"
        )
    return ours


def recipes_in(file: Path) -> Iterator[tuple[str, Recipe]]:
    """Yield each recipe with the link to its paper."""
    for rows in _batches(file):
        for row in rows:
            if not row["text_included"] and isinstance(recipe := _recipe(row), Recipe):
                yield _paper(row), recipe


def refill(
    file: Path, target: Path, found: Mapping[str, str], causes: Mapping[str, str]
) -> tuple[int, int, list[Gap]]:
    """Count the rows and the withheld ones. `causes` tells by paper why a quote may be missing."""
    schema, count, withheld, gaps = _schema(file), 0, 0, []
    with written(target) as draft, pyarrow.parquet.ParquetWriter(draft, schema) as writer:
        for rows in _batches(file):
            bare = [row for row in rows if not row["text_included"]]
            gaps += [gap for row in bare if (gap := _fill(row, found, causes))]
            count, withheld = count + len(rows), withheld + len(bare)
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))
    return count, withheld, gaps


def _schema(file: Path) -> pyarrow.Schema:
    """Saved again by pandas, a column that was withheld from every row has lost its type."""
    fields = _opened(file).schema_arrow
    return pyarrow.schema((field.name, _TYPES.get(field.name, field.type)) for field in fields)


def _fill(row: Row, found: Mapping[str, str], causes: Mapping[str, str]) -> Gap | None:
    recipe = _recipe(row)
    if isinstance(recipe, str):
        return Gap(row["id"], _paper(row), list(_TEXTS), recipe)
    context = [
        {"term": recipe.text(p.term, found), "page": p.page, "quote": recipe.quote(p.quote, found)}
        for p in recipe.context
    ]
    is_whole = all(p["term"] is not None and p["quote"] is not None for p in context)
    texts = {
        "original_question": recipe.quote(0, found),
        "self_contained_problem": recipe.text(recipe.statement, found),
        "context": context if is_whole else None,
        "status_search_result": recipe.text(recipe.status, found),
        "supplied_definitions": None if recipe.has_supplied_definitions else [],
    }
    row.update(texts)
    missing = [name for name, text in texts.items() if text is None]
    if not _fill_evidence(row, recipe, found):
        missing.append("status_evidence")
    if not missing:
        return None
    if any(quote.sha256 not in found for quote in recipe.quotes):
        return Gap(row["id"], _paper(row), missing, causes[_paper(row)])
    texts_in_pieces = recipe.statement, recipe.status, *recipe.evidence.values()
    is_reworded = recipe.has_supplied_definitions or any(t.pieces is None for t in texts_in_pieces)
    return Gap(row["id"], _paper(row), missing, _REWORDED if is_reworded else _UNLIKE)


def _fill_evidence(row: Row, recipe: Recipe, found: Mapping[str, str]) -> bool:
    snippets = {at: recipe.text(text, found) for at, text in recipe.evidence.items()}
    if not snippets:
        return True
    try:
        items = json.loads(row["status_evidence"])
        for at, snippet in snippets.items():
            items[at]["snippet"] = snippet
    except (ValueError, LookupError, TypeError):  # someone has edited the column
        return False
    row["status_evidence"] = json.dumps(items, ensure_ascii=False)
    return None not in snippets.values()


def _recipe(row: Row) -> Recipe | str:
    """Return a row's recipe, or why it has none."""
    if not row["recipe"]:
        return "it was imported, and not quoted from a paper"
    try:
        return Recipe.model_validate_json(row["recipe"])
    except ValidationError:
        return "its recipe is damaged, or is of a newer release of unsolved"


def _paper(row: Row) -> str:
    return paper_of(row["question_link"])


def _opened(file: Path) -> pyarrow.parquet.ParquetFile:
    try:
        return pyarrow.parquet.ParquetFile(file)
    except (pyarrow.ArrowException, OSError) as error:
        raise _unreadable(file) from error


def _batches(file: Path) -> Iterator[list[Row]]:
    try:
        yield from (batch.to_pylist() for batch in _opened(file).iter_batches(_BATCH))
    except (pyarrow.ArrowException, OSError) as error:
        raise _unreadable(file) from error


def _unreadable(file: Path) -> UsageError:
    return UsageError(f"{file} is not Parquet, or is damaged; a git clone needs `git lfs pull`")
