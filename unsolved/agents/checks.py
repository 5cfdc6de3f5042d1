"""Checks that a problem must pass to be accepted, whichever engine made it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from latex2mathml.converter import convert

from unsolved.agents.draft import Signals
from unsolved.records import Problem
from unsolved.text.latex import MATH

# What converters leave behind for maths that they could not read, such as "(cid:12)" or "fðxÞ"; and
# UTF-8 that was read as Windows-1252, such as "â‰¤".
_DAMAGE = re.compile(
    r"\ufffd|\(cid:\d+\)|formula-not-decoded|[ðÞ].{0,20}Þ| ¼ |[\x00-\x08\x0e-\x1f]"
    r"|â[€‰ˆŠ†„]|[ÃÎ][¡-¿]"
)
# Commands of LaTeX and amsmath that the converter does not know: "\mathrel".
_ALSO_KNOWN = re.compile(
    r"\\(tag|mathring|bigl|bigr|Bigl|Bigr|bigg[lr]|Bigg[lr]|bigm|middle|nolimits|limits|not|[SP]|pmod"
    r"|math(op|rel|bin|ord|open|close|punct)|hline|atop|underbrace|surd|dots[bcimo]?|colon)$"
)


def check(problem: Problem, signals: Signals) -> Signals:
    texts = problem.original_question, problem.self_contained_problem
    fault = next((fault for text in texts for fault in latex_faults(text)), None)
    return replace(signals, latex_fault=fault)


def latex_faults(text: str) -> Iterator[str]:
    """Yield the reasons why a text would not typeset, or shows signs of damage."""
    if damage := _DAMAGE.search(text):
        around = text[max(damage.start() - 20, 0) : damage.end() + 20]
        yield f"unreadable characters near “{around}”"
    if re.search(r"(?<!\\)\$", MATH.sub("", text)):
        yield "a formula is not closed"
    for match in MATH.finditer(text):
        if fault := _fault(re.sub(r"^\$+|(?<!\\)\$+$", "", match[0])):
            yield f"{fault} in {match[0][:60]}"


@lru_cache(maxsize=20_000)  # most formulas recur
def _fault(formula: str) -> str | None:
    bare = re.sub(r"\\[\\{}]", " ", formula)
    depth = 0
    for brace in re.findall(r"[{}]", bare):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            break
    if depth:
        return "unbalanced braces"
    for opener, closer in ((r"\\left\b", r"\\right\b"), (r"\\begin\{", r"\\end\{")):
        if len(re.findall(opener, bare)) != len(re.findall(closer, bare)):
            return "an unclosed delimiter or environment"
    try:
        mathml = convert(re.sub(r"\{(aligned|gathered)\}", "{matrix}", formula))
    except Exception as error:  # the converter raises many unrelated types on bad input
        return f"bad LaTeX ({type(error).__name__})"
    unknown = [c for c in re.findall(r">(\\[a-zA-Z]+)<", mathml) if not _ALSO_KNOWN.match(c)]
    return f"the unknown command {unknown[0]}" if unknown else None
