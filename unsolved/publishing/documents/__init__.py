"""Problems as a document to read or print: grouped by subject, each with its source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from unsolved.publishing.documents import bibtex, markdown, tex
from unsolved.publishing.documents.characters import UNKNOWN
from unsolved.publishing.entries import Entry, by_subject
from unsolved.publishing.pages import filled
from unsolved.publishing.site.folder import refuse_if_ours
from unsolved.store.db.drafts import written
from unsolved.text.words import counted

TITLE = "Open problems"


def _html(title: str, summary: str, entries: Sequence[Entry]) -> str:
    return filled("document.html", title=title, summary=summary, fields=by_subject(entries))


_WRITERS: dict[str, Callable[[str, str, Sequence[Entry]], str]] = {
    ".tex": tex.document,
    ".md": markdown.document,
    ".html": _html,
    ".bib": bibtex.document,
}


def write(path: Path, entries: Sequence[Entry]) -> int:
    """Return how many formulas, commands and characters LaTeX will show as they were typed."""
    refuse_if_ours(path)
    papers = len({one.paper.id for one in entries})
    summary = f"{counted(len(entries), 'problem')} from {counted(papers, 'source')}"
    text = _WRITERS[path.suffix.lower()](TITLE, summary, entries)
    with written(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return text.count(UNKNOWN + "{") if path.suffix.lower() == ".tex" else 0
