"""Documents in the shapes that real ones have, at any size, and the CPU time that they take."""

import gc
import random
import time
from collections.abc import Callable
from pathlib import Path

import pymupdf

from unsolved.agents.builtin.engine import BuiltinEngine
from unsolved.pipeline import graph
from unsolved.pipeline.workers import tasks
from unsolved.records import Input

Shape = Callable[[int], Input]


def _word(number: int) -> str:
    draw = random.Random(number)
    return "".join(draw.choice("bdfgklmprstvz") + draw.choice("aeiou") for _ in range(3)) + "ic"


def problem_list(count: int) -> Input:
    """Each problem has a proposer, a pointer to another and to an equation, and some a note."""
    parts = ["# Open problems in group theory", "All groups are finite."]
    for n in range(1, count + 1):
        parts.append(
            f"**Problem {n}** ({_word(-n).title()})**.** A group $G$ is *{_word(n)}* if"
            f" $$|G| \\le {n} k(G) \\tag{{{n}}}$$ holds. Does every {_word(n)} group have a"
            f" subgroup that satisfies ({max(n - 1, 1)})? Compare Problem {n // 2 + 1}."
        )
        if n % 5 == 0:
            parts.append(f"Update: Problem {n} was solved by {_word(n + 7).title()} [{n}].")
    parts += [
        "## References",
        *(f"[{n}] A. {_word(n).title()}, Groups, 2001." for n in range(count)),
    ]
    return Input("list.md", "\n\n".join(parts).encode())


def sections(count: int) -> Input:
    """Each section has its own notation, a theorem, a proof and a conjecture."""
    parts = ["# Notes on graphs"]
    for n in range(1, count + 1):
        name, term = rf"\operatorname{{{_word(-n)[:6]}}}", _word(n)
        parts += [
            f"## {n}. The {term} graphs",
            f"A graph $G$ is called *{term}* if it has no cycle of length {n + 2}. Let"
            f" $f_{{{n}}}(G)$ denote the number of its edges, and write ${name}(G)$ for its rank.",
            f"**Theorem {n}.1.** Every {term} graph $G$ has $f_{{{n}}}(G) \\le {name}(G)^3$.",
            "**Proof.** Count the edges at each vertex $v$ of $G$.",
            f"**Conjecture {n}.2.** Theorem {n}.1 holds with $f_{{{n}}}(G) \\le {name}(G)^2$.",
            f"It is not known whether every {term} graph $G$ with $n$ vertices is {n}-colourable.",
        ]
    return Input("sections.md", "\n\n".join(parts).encode())


def unclosed(count: int) -> Input:
    line = "so \\( x and " * count
    return Input("line.html", f"<html><body><h1>A page</h1><p>{line}</p></body></html>".encode())


def pages_of(path: Path) -> Shape:
    """The first pages of a long PDF."""

    def pages(count: int) -> Input:
        with pymupdf.open(path) as pdf:
            pdf.select(range(count))
            return Input(path.name, pdf.tobytes(garbage=1))

    return pages


def cost(given: Input) -> tuple[float, int]:
    """Return the time from read to claims, and the problems found, set up as a worker is."""
    tasks.prepare()
    graph.mine_paper(sections(2), BuiltinEngine())
    gc.collect()
    started = time.process_time()
    mined = graph.mine_paper(given, BuiltinEngine())
    return time.process_time() - started, len(mined.problems)
