"""Judge two problems whose embeddings are close. Embeddings barely see a changed exponent."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from unsolved.records import Likeness, Wording
from unsolved.symbols import LATEX

_SILENT = re.compile(
    r"\\(?:math[a-z]{2,4}(?<!mathbb)|text[a-z]*|operatorname\*?|boldsymbol|bm|rm|bf|it|mbox|left|right"
    r"|[bB]igg?[lrm]?|q?quad|displaystyle|(?:no)?limits)(?![a-zA-Z])|\\[,;:! ()\[\]\\]"
    r"|\\(?:tag|begin|end|label)\{[^}]*\}|[$&~]"
)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[^\W\d_]+|\d+(?:\.\d+)?|\S")
_SYNONYMS = {
    r"\le": r"\leq", r"\leqslant": r"\leq", r"\ge": r"\geq", r"\geqslant": r"\geq", r"\ne": r"\neq",
    r"\dots": r"\ldots", r"\cdots": r"\ldots", r"\rightarrow": r"\to", r"\longrightarrow": r"\to",
    r"\varepsilon": r"\epsilon", r"\varphi": r"\phi", r"\varnothing": r"\emptyset", r"\mid": "|",
    r"\vert": "|", r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|", r"\ast": "*",
    r"\colon": ":", r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\overline": r"\bar",
    r"\land": r"\wedge", r"\widehat": r"\hat", r"\widetilde": r"\tilde", r"\lor": r"\vee",
    r"\prime": "'", r"\lnot": r"\neg", r"\implies": r"\Rightarrow",
    r"\Longrightarrow": r"\Rightarrow", r"\backslash": r"\setminus",
}  # fmt: skip
# Ways of posing a statement that do not change what it says.
_FRAME = re.compile(
    r"^(?:conjecture|problem|question)\s*[.:]|\b(?:is it (?:true|the case)"
    r"|prove(?: or disprove)?|show"
    r"|we conjecture|it is conjectured) that\b",
    re.I,
)
_PROSE_MARKS = {*'.,;:?“”"‘`'}
_FEWEST_TOKENS = 6  # a shorter question takes its meaning from its context
_SAME_DEFINITION = 90  # out of 100: two readers may cut a passage a little differently
_SLACK = 0.15  # by which the other wording may fall short of the threshold


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """Reduce a text to what it says, whatever its spacing, fonts and spelling of LaTeX."""
    text = _SILENT.sub(" ", _FRAME.sub("", unicodedata.normalize("NFC", text).replace("’", "'")))
    text = re.sub(r"(?<=[^\W\d_]{2})\s*[-–]\s*(?=[^\W\d_]{2})", " ", text)
    found = []
    for token in _TOKEN.findall(text.replace("...", r"\ldots ")):
        token = LATEX.get(token, token) if not token.isascii() else token
        token = _SYNONYMS.get(token, token)
        if token not in _PROSE_MARKS:
            found.append(token)
    return tuple(_without_idle_braces(found))


def _without_idle_braces(found: list[str]) -> list[str]:
    """Keep only the braces that group several tokens for a script or a command."""
    kept: list[str] = []
    opened: list[int] = []
    for token in found:
        if token == "}" and opened:
            start = opened.pop()
            governed = start > 0 and (kept[start - 1] in "^_}" or kept[start - 1].startswith("\\"))
            inside = kept[start + 1 :]
            if governed and (len(inside) > 1 or re.fullmatch(r"[a-z]{2}", "".join(inside))):
                kept.append(token)
            else:
                del kept[start]
            continue
        opened += [len(kept)] * (token == "{")
        kept.append(token)
    return kept


def _spelled(text: str) -> str:
    """Join the tokens, since one reader's word is another's product of letters."""
    words = (t.lower() if t.istitle() and len(t) > 1 else t for t in tokens(text))
    return "".join(f"{word} " if word[0].isdigit() else word for word in words)


def judge(
    first: Wording, second: Wording, questions: float, statements: float, threshold: float
) -> tuple[Likeness, str] | None:
    """Judge by the cosines of the questions and of the statements. None: not even related."""
    leans = any(
        len(tokens(wording.question)) < _FEWEST_TOKENS and wording.statement != wording.question
        for wording in (first, second)
    )
    if leans and statements <= threshold - _SLACK:
        return None  # "Is the converse true?" of two different things
    if max(questions, statements) <= threshold or (leans and statements <= threshold):
        return Likeness.RELATED, ""
    if questions <= threshold - _SLACK and first.definitions and second.definitions:
        return Likeness.RELATED, "they share definitions"
    if first.solved != second.solved and _spelled(first.question) == _spelled(second.question):
        return Likeness.DOUBTFUL, "only one of them is reported as solved"
    if _spelled(first.statement) == _spelled(second.statement):
        return Likeness.SAME, ""
    if _spelled(first.question) != _spelled(second.question):
        return Likeness.DOUBTFUL, _difference(first.question, second.question)
    if leans or statements <= threshold - 2 * _SLACK:
        return Likeness.DOUBTFUL, _difference(first.statement, second.statement)
    if term := _defined_differently(first, second):
        return Likeness.DOUBTFUL, f"they define {term} differently"
    return Likeness.SAME, ""


def _defined_differently(first: Wording, second: Wording) -> str | None:
    if not first.definitions and not second.definitions:
        rewritten = first.statement != first.question and second.statement != second.question
        return (
            "their setting"
            if rewritten and _numbers(first.statement) != _numbers(second.statement)
            else None
        )
    others = {_spelled(term): quote for term, quote in reversed(second.definitions)}
    for term, quote in dict(reversed(first.definitions)).items():
        if other := others.get(_spelled(term)):
            ours, theirs = _spelled(quote), _spelled(other)
            if ours not in theirs and theirs not in ours:
                close = fuzz.ratio(ours, theirs) >= _SAME_DEFINITION
                if (
                    not close
                    or _numbers(quote) != _numbers(other)
                    or _words(quote) != _words(other)
                ):
                    return term
    return None


def _numbers(text: str) -> list[str]:
    return [token for token in tokens(text) if token[0].isdigit()]


def _words(text: str) -> list[str]:
    return [token.lower() for token in tokens(text) if token.isalpha() and len(token) > 2]


def _difference(first: str, second: str) -> str:
    ours, theirs = tokens(first), tokens(second)
    edits = [edit for edit in Indel.opcodes(ours, theirs) if edit.tag != "equal"]
    if not edits:
        return "their wording differs"
    here, there = max(edits[0].src_start - 2, 0), max(edits[0].dest_start - 2, 0)
    return f"“{' '.join(ours[here : here + 8])}” against “{' '.join(theirs[there : there + 8])}”"
