"""Write text in which formulas stand between MathJax's delimiters."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from unsolved.reading.outline import Outline
from unsolved.reading.tex.archive import Project
from unsolved.reading.tex.expansion import expander
from unsolved.reading.tex.maths import DISPLAYS
from unsolved.reading.tex.numbering import Numbering
from unsolved.reading.tex.prose import Prose
from unsolved.reading.tex.tokens import tokenize


def _between(opening: str, closing: str) -> str:
    """Match a formula's body, with one level of nesting, so that an unclosed one soon fails."""
    flat = rf"(?:[^\\]|(?!{opening}|{closing})\\.)"
    return rf"(?:{flat}|{opening}{flat}*+{closing})++"


_ROUND, _BRACKETED = _between(r"\\\(", r"\\\)"), _between(r"\\\[", r"\\\]")
_ENVIRONMENT = _between(r"\\begin\{(?P=name)\}", r"\\end\{(?P=name)\}")
# "\(x^2\)", or a formula between any other delimiters.
# An inline formula does not close before a digit, which keeps "$5 or $10" as prices; nor does one
# that starts with a digit close where another would open, as in "$5 if $n$ is odd".
FORMULA = re.compile(
    rf"(?<!\\)\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>{_BRACKETED})\\\]|\\\((?P<round>{_ROUND})\\\)"
    rf"|\\begin\{{(?P<name>{DISPLAYS.pattern})\}}(?P<body>{_ENVIRONMENT})\\end\{{(?P=name)\}}"
    r"|(?<!\\)\$(?!\d[^$]*[\s(\[]\$[^\s.,;:?)-]|\d[\d,.]*(?:\s+[a-z]{2,}){2}\s)"
    r"(?:latex )?(?P<inline>(?:\\.|[^$\\])+?)\$(?!\d)",
    re.S,
)
# A macro in MathJax's settings: "norm: ['\\|#1\\|', 1]"
_CONFIGURED = re.compile(
    r"""["']?(\w+)["']?\s*:\s*\[?\s*(["'])(\{?\\\\.*?)(?<!\\)\2\s*(?:,\s*(\d)\s*\])?"""
)


class Runs:
    """Gathers a paragraph's text, since a formula may run across the tags within it."""

    def __init__(self) -> None:
        stream, _ = expander(Project({}, ""), {})
        self._prose = Prose(stream, Numbering(), Numbering())
        self._text = ""
        self._emphatic: list[bool] = []

    @property
    def outline(self) -> Outline:
        """Return the outline, with all the text so far written to it."""
        self._flush()
        return self._prose.outline

    @outline.setter
    def outline(self, outline: Outline) -> None:
        self._flush()
        self._prose.outline = outline

    def add(self, text: str, emphatic: bool = False) -> None:
        self._text += text
        self._emphatic += [emphatic] * len(text)

    def formula(self, source: str, display: bool) -> None:
        self._flush()
        self._formula(source, display)

    @contextmanager
    def doubting(self, why: str) -> Iterator[None]:
        self._flush()
        self._prose.stream.doubts.append(why)
        yield
        self._flush()
        self._prose.stream.doubts.pop()

    def configure(self, script: str) -> None:
        """Take in the macros of a MathJax or KaTeX configuration."""
        for name, _, body, count in _CONFIGURED.findall(script) if "acros" in script else []:
            body = body.replace("\\\\", "\\")
            self._prose.stream.define(tokenize(rf"\newcommand{{\{name}}}[{count or 0}]{{{body}}}"))

    def _flush(self) -> None:
        text, emphatic = self._text, self._emphatic
        self._text, self._emphatic = "", []
        position = 0
        for match in [*FORMULA.finditer(text), None]:
            end = match.start() if match else len(text)
            while position < end:
                stop = next(
                    (i for i in range(position, end) if emphatic[i] != emphatic[position]), end
                )
                words = text[position:stop].replace("\\$", "$")
                self._prose.outline.out.doubts = self._prose.stream.doubts
                self._prose.outline.out.text(words, emphatic[position])
                position = stop
            if match:
                inline = match["round"] or match["inline"]
                shown = match["display"] or match["bracketed"] or match["body"]
                self._formula(inline or shown, display=not inline)
                position = match.end()

    def _formula(self, source: str, display: bool) -> None:
        tokens = [token for token in tokenize(re.sub(r"\n\s*\n", "\n", source)) if token != "$"]
        with self._prose.stream.only([]):
            self._prose.stream.push(["\\[", *tokens, "\\]"] if display else ["\\(", *tokens, "\\)"])
            self._prose.run()
