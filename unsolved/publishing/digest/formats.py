"""Write an issue of the digest for a terminal, or as Markdown, HTML or an Atom feed."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from pathlib import Path

from unsolved.publishing import feed
from unsolved.publishing.digest.issue import Issue, Section
from unsolved.publishing.documents import markdown
from unsolved.publishing.entries import STATUS_NAMES
from unsolved.publishing.markup import paragraphs_of
from unsolved.publishing.pages import filled
from unsolved.publishing.site.folder import refuse_if_ours
from unsolved.records import UsageError
from unsolved.store.db.drafts import written

_INDENTED = textwrap.TextWrapper(
    100, "    ", "    ", break_long_words=False, break_on_hyphens=False
)


def check(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise UsageError(f"cannot write {path}: its name must end in {', '.join(_WRITERS)}")
    if not path.absolute().parent.is_dir():
        raise UsageError(f"cannot write {path}: the folder {path.parent} does not exist")
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    refuse_if_ours(path)


def write(issue: Issue, path: Path) -> None:
    content = _WRITERS[path.suffix.lower()](issue, path)
    with written(path) as draft:
        draft.write_bytes(content)


def as_text(issue: Issue) -> str:
    parts = [issue.summary]
    for section in issue.sections:
        parts += [f"{section.name}\n{'=' * len(section.name)}"] if section.name else []
        parts += [*map(_as_text, section.items), _ending(section)]
    return "\n\n".join(filter(None, parts))


def _as_text(item: feed.Item) -> str:
    one = item.entry
    credit = f" ({one.credit})" if one.credit else ""
    source = ", ".join(filter(None, [one.paper.byline, one.paper.title, one.place]))
    body = filter(None, [item.change, *one.cautions, *paragraphs_of(one.preview), f"— {source}"])
    return "\n".join(
        [
            f"{one.id}  {one.heading}{credit}  [{STATUS_NAMES[one.status].lower()}; {one.topic}]",
            *map(_INDENTED.fill, body),
            *([f"    {one.url}"] if one.url else []),
        ]
    )


def _ending(section: Section) -> str:
    if section.more:
        return f"And {section.more} more, which a higher --limit lists (with --again, if need be)."
    return "" if section.items else "Nothing new."


def _markdown(issue: Issue, _: Path) -> bytes:
    parts = [f"# {issue.title}", issue.summary]
    for section in issue.sections:
        parts += [f"## {markdown.line(section.name)}"] if section.name else []
        for item in section.items:
            news = [f"**{item.change}**"] if item.change else []
            parts.append(markdown.problem(item.entry, "###" if section.name else "##", news))
        parts.append(_ending(section))
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _html(issue: Issue, _: Path) -> bytes:
    facts = {"title": issue.title, "summary": issue.summary, "sections": issue.sections}
    return filled("digest.html", ending=_ending, **facts).encode()


def _atom(issue: Issue, path: Path) -> bytes:
    entries = [
        feed.element(item, item.entry.url, [section.name] if section.name else [])
        for section in issue.sections
        for item in section.items
    ]
    name = f"digest {path.resolve()}"  # only its hash is written
    return feed.document("Open problems", name, feed.with_earlier(entries, path))


_WRITERS: dict[str, Callable[[Issue, Path], bytes]] = {
    ".md": _markdown,
    ".html": _html,
    ".xml": _atom,
    ".atom": _atom,
}
