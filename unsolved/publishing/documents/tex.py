"""A LaTeX document. It is ASCII, and needs only the packages of a minimal TeX Live."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from unsolved.publishing.documents.characters import UNKNOWN, spelled
from unsolved.publishing.documents.formulas import MOST_COLUMNS
from unsolved.publishing.documents.tex_text import body, line, link
from unsolved.publishing.entries import STATUS_NAMES, Entry, by_subject
from unsolved.records import Status

_PREAMBLE = rf"""\documentclass[11pt]{{article}}
\usepackage[margin=1.1in]{{geometry}}
\usepackage{{amsmath,amssymb,graphicx}}
\usepackage[mathscr]{{eucal}}
\usepackage[hidelinks,bookmarks=false]{{hyperref}}
\setcounter{{MaxMatrixCols}}{{{MOST_COLUMNS}}}
\setcounter{{secnumdepth}}{{0}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{0.5ex plus 0.3ex}}
\setlength{{\emergencystretch}}{{4em}}
\frenchspacing
% Spares TeX from making a bitmap font for one sign.
\DeclareTextCommand{{\textdollar}}{{OT1}}{{{{\upshape\symbol{{36}}}}}}
% What could not be typeset is shown as it was typed.
\DeclareRobustCommand{{{UNKNOWN}}}[1]{{{{\normalfont\ttfamily #1}}}}
% Shrinks a display that is wider than the page.
\newsavebox{{\display}}
\newcommand{{\fitted}}[1]{{\sbox{{\display}}{{$\displaystyle #1$}}%
  \ifdim\wd\display>\linewidth\resizebox{{\linewidth}}{{!}}{{\usebox{{\display}}}}%
  \else\usebox{{\display}}\fi}}
\newcounter{{problem}}
\newenvironment{{problem}}[1]
  {{\par\addvspace{{3ex}}\refstepcounter{{problem}}\textbf{{\theproblem.}} #1\par\nopagebreak}}
  {{\par}}
\newcommand{{\source}}[1]{{\par\nopagebreak{{\footnotesize\raggedright #1\par}}}}
"""


def document(title: str, summary: str, entries: Sequence[Entry]) -> str:
    fields = by_subject(entries)
    parts = [
        _PREAMBLE,
        rf"\title{{{spelled(title)}}}\author{{{spelled(summary)}}}\date{{}}",
        "\\begin{document}\n\\maketitle" + ("\n\\tableofcontents" if len(fields) > 1 else ""),
    ]
    for field, topics in fields.items():
        parts.append(rf"\section{{{spelled(field)}}}")
        for topic, some in topics.items():
            parts += [rf"\subsection*{{{spelled(topic)}}}", *map(_problem, some)]
    return "\n\n".join([*parts, "\\end{document}\n"])


def _problem(one: Entry) -> str:
    heading = rf"\textbf{{{line(one.heading)}}}"
    heading += f" ({line(one.credit)})" if one.credit else ""
    if one.status is not Status.OPEN:
        heading += rf" \hfill\textsc{{{STATUS_NAMES[one.status]}}}"
    lines = [
        rf"\begin{{problem}}{{{heading}}}",
        body(one.statement),
        *(rf"\source{{\emph{{{line(note)}}}}}" for note in one.cautions),
        "\\source{" + ",\n".join(_source(one)) + rf". \texttt{{{spelled(one.id)}}}}}",
        r"\end{problem}",
    ]
    return "\n".join(lines)


def _source(one: Entry) -> Iterator[str]:
    paper = one.paper
    if paper.authors:
        yield line(paper.byline)
    year = f" ({paper.date.year})" if paper.date else ""
    yield link(one.url, rf"\emph{{{line(paper.title)}}}") + year
    if one.place:
        yield line(one.place)
    if paper.reference:  # on paper, a link cannot be followed
        yield spelled(paper.reference).replace("/", r"/\allowbreak{}")
