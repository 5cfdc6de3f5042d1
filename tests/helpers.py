import io
import json
import tarfile
from pathlib import Path

from unsolved.pipeline import graph
from unsolved.reading import read
from unsolved.records import Input, Kind

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
EXAMPLES = ROOT / "examples/papers"
PAPERS = ROOT / "tests/papers"
PREAMBLE = r"""\documentclass{article}
\newtheorem{theorem}{Theorem}\newtheorem{conjecture}[theorem]{Conjecture}
\newtheorem{question}[theorem]{Question}\newtheorem{problem}[theorem]{Problem}
\newtheorem{definition}[theorem]{Definition}
"""


def tex(body, preamble=""):
    return rf"{PREAMBLE}{preamble}\begin{{document}}{body}\end{{document}}".encode()


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def document(path):
    return read(path.read_bytes(), path.name)


def statements(doc):
    return {block.label: block.text for block in doc.blocks if block.kind is Kind.STATEMENT}


def problems_in(data, name="paper.tex"):
    return graph.run(Input(name, data.encode() if isinstance(data, str) else data))[1]


def only_problem(body, preamble=""):
    (problem,) = problems_in(tex(body, preamble))
    return problem


def reasons(problem):
    return {doubt.reason for doubt in problem.doubts}


def write_rows(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(name)
