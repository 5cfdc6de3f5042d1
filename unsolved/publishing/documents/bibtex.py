"""A BibTeX file of the problems' sources."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from unsolved.publishing.documents.characters import UNKNOWN
from unsolved.publishing.documents.tex_text import address, line
from unsolved.publishing.entries import Entry, Paper, grouped

_MOST_COMMAS = 2  # as in "Last, Jr, First"
_JUNIOR = re.compile(r"([^,]+) ([^\s,]+),? ([JS]r\.?|I{2,3})")  # "John Smith Jr."


def document(title: str, summary: str, entries: Sequence[Entry]) -> str:
    """Each paper is listed once, under the subject of most of its problems."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for some in grouped(entries, lambda one: one.paper.id).values():
        subjects[Counter(one.field for one in some).most_common(1)[0][0]].append(_record(some))
    parts = [_comment(f"{title}: {summary}")]
    for subject in sorted(subjects):
        parts += [_comment(subject), *sorted(subjects[subject])]
    return "\n\n".join(parts) + "\n"


def key(paper: Paper) -> str:
    """The hash keeps it the same whichever other papers are exported."""
    name = paper.authors[0].split(",")[0].split() if paper.authors else paper.title.split()[:1]
    plain = unicodedata.normalize("NFKD", "".join(name[-1:])).lower()
    mark = hashlib.sha256(paper.id.encode()).hexdigest()[:6]
    year = paper.date.year if paper.date else ""
    return f"{re.sub('[^a-z]', '', plain)[:30] or 'anon'}{year}-{mark}"


def record(paper: Paper, **more: str | None) -> str:
    """The values of `more` are plain text."""
    fields = {
        "author": " and ".join(map(_author, paper.authors)),
        "key": None if paper.authors else _latex(paper.title),  # to sort by
        "title": f"{{{_latex(paper.title)}}}",
        "year": paper.date and str(paper.date.year),
        "howpublished": paper.arxiv_id and _latex(f"arXiv:{paper.arxiv_id}"),
        "eprint": paper.arxiv_id,
        "archiveprefix": paper.arxiv_id and "arXiv",
        "doi": paper.doi and address(paper.doi),
        "url": paper.url and address(paper.url),
        **{name: text and _latex(text) for name, text in more.items()},
    }
    lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
    return f"@misc{{{key(paper)},\n{lines}}}"


def _record(some: Sequence[Entry]) -> str:
    posed = (", ".join(filter(None, [one.heading, one.place])) + f" ({one.id})" for one in some)
    topics = ", ".join(dict.fromkeys(one.topic for one in some))
    return record(some[0].paper, keywords=topics, annote="; ".join(posed))


def _latex(text: str) -> str:
    """Someone else's document will run this, and it lacks our macros and eucal."""
    return line(text).replace(UNKNOWN + "{", r"\texttt{").replace(r"\mathscr{", r"\mathcal{")


def _author(name: str) -> str:
    if junior := _JUNIOR.fullmatch(name):
        name = junior.expand(r"\2, \3, \1")
    is_odd = name.count(",") > _MOST_COMMAS or re.search(r"(?i)\band\b|,$|^\W*$", name)
    return f"{{{_latex(name)}}}" if is_odd else _latex(name)


def _comment(text: str) -> str:
    return "% " + re.sub(r"[^\w ,:-]", " ", text)  # to BibTeX, "@" starts a record even here
