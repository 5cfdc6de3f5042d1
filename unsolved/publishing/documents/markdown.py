"""A Markdown document, with formulas between dollar signs as GitHub and Pandoc read them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from unsolved.publishing.documents.characters import UNKNOWN
from unsolved.publishing.documents.formulas import rewritten
from unsolved.publishing.entries import STATUS_NAMES, Entry, by_subject
from unsolved.publishing.markup import Formula, paragraphs_of, pieces

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$]")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")
# A renderer that knows no formulas reads them as Markdown, so they must be inert as that too.
_IN_FORMULA = {"<": r"\lt ", ">": r"\gt ", "](": "] (", "`": "'", r"\$": r"\text{＄}"}


def document(title: str, summary: str, entries: Sequence[Entry]) -> str:
    parts = [f"# {line(title)}", f"{summary}."]
    for field, topics in by_subject(entries).items():
        parts.append(f"## {line(field)}")
        for topic, some in topics.items():
            parts += [f"### {line(topic)}", *(problem(one, "####") for one in some)]
    return "\n\n".join(parts) + "\n"


def problem(one: Entry, level: str, news: Sequence[str] = ()) -> str:
    """`news` are paragraphs of Markdown, to go before the statement."""
    paper = one.paper
    source = [
        line(paper.byline),
        link(one.url, line(paper.title)) + (f" ({paper.date.year})" if paper.date else ""),
        line(one.place),
    ]
    parts = [
        f"{level} {line(one.heading)}" + (f" ({line(one.credit)})" if one.credit else ""),
        *news,
        body(one.statement),
        *(f"> {line(note)}" for note in one.cautions),
        f"**{STATUS_NAMES[one.status]}** · {', '.join(filter(None, source))} · {line(one.id)}",
    ]
    return "\n\n".join(parts)


def link(url: str | None, text: str) -> str:
    return f"[{text}](<{url}>)" if url else text


def line(text: str) -> str:
    return "".join(_piece(piece, may_display=False) for piece in pieces(text))


def body(text: str) -> str:
    blocks = "\n\n".join("".join(map(_piece, pieces(part))) for part in paragraphs_of(text))
    return "\n\n".join(_STARTS_A_BLOCK.sub(r"\1\\\2", part) for part in paragraphs_of(blocks))


def _piece(piece: str | Formula, may_display: bool = True) -> str:
    if isinstance(piece, str):
        return _escaped(re.sub(r"\s+", " ", piece.replace(r"\$", "$")))
    latex = rewritten(piece.latex)
    if not latex or UNKNOWN in latex:
        return _escaped(str(piece))
    for harmful, inert in _IN_FORMULA.items():
        latex = latex.replace(harmful, inert)
    # A space before the closing dollar sign would keep it from closing.
    latex = re.sub(r"(\\ )$", r"\1{}", latex).strip()
    return f"\n\n$${latex}$$\n\n" if piece.is_display and may_display else f"${latex}$"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
