"""Find where a paper names one of its problems."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice

from unsolved.agents.builtin.status.phrases import LEGEND
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import Credit
from unsolved.agents.index import Texts, grouped
from unsolved.agents.paper import Paper, Sentence
from unsolved.records import Form, Kind
from unsolved.text.words import stems

_MOST = 30  # sentences, for one problem
_A_PROBLEM = re.compile(r"conjecture|question|problem|hypothesis", re.I)


def mention_of(candidate: Candidate, credit: Credit) -> str:
    """Return a pattern for the problem's label or name."""
    label = _label(candidate)
    handles = list(map(re.escape, _handles(candidate, credit)))
    if _is_numbered(label):  # "Conjectures 1 and 2"
        kind, number = map(re.escape, label.rsplit(" ", 1))
        handles.append(rf"{kind}s (?:[\d.]+,? (?:and )?)*{number}")
    return (
        rf"(?:the )?(?:open )?(?:{'|'.join(handles) or '(?!)'})(?!\.?\d|\w)"
        r"(?![^\[]*\]| (?:of|in|from) \[)"
    )


def surnames_of(credit: Credit) -> set[str]:
    return set(stems(re.sub(r"\b(and|et al)\b", "", credit.proposer or "")))


class Mentions:
    """One paper's, indexed once for all of its problems."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper

    def sentences(self, candidate: Candidate, credit: Credit) -> list[Sentence]:
        """Return the first that speak of a problem, and have this one's label, name or proposer."""
        mention = re.compile(mention_of(candidate, credit), re.I)
        likely = {s for key in _keys(candidate, credit) for s in self._speaking.may_have(key)}
        found = {*islice((s for s in sorted(likely) if mention.search(s.words)), _MOST)}
        for surname in () if self.paper.is_collection else surnames_of(credit):
            found.update(self._by_stem.get(surname, [])[:_MOST])
        return sorted(found)[:_MOST]

    def titles(self, candidate: Candidate, credit: Credit) -> list[tuple[int, str]]:
        """Return the headings and notes that may name it, with their blocks."""
        return sorted({t for key in _keys(candidate, credit) for t in self._titles.may_have(key)})

    @cached_property
    def legend(self) -> Sentence | None:
        """Return the sentence that says that starred problems are solved."""
        legends = (s for s in self.paper.search(LEGEND) if LEGEND.search(s.text))
        solved = (s for s in legends if re.search(r"(?<!un)solved|answered|solution", s.words))
        return next(solved, None)

    @cached_property
    def _of_problems(self) -> list[Sentence]:
        return [s for s in self.paper.search(_A_PROBLEM) if _A_PROBLEM.search(s.words)]

    @cached_property
    def _speaking(self) -> Texts[Sentence]:
        return Texts((sentence, sentence.words) for sentence in self._of_problems)

    @cached_property
    def _by_stem(self) -> dict[str, list[Sentence]]:
        return grouped((stem, s) for s in self._of_problems for stem in set(stems(s.words)))

    @cached_property
    def _titles(self) -> Texts[tuple[int, str]]:
        titles = (b.plain if b.kind is Kind.HEADING else b.note for b in self.paper.blocks)
        return Texts(((at, title), title) for at, title in enumerate(titles) if title)


def _label(candidate: Candidate) -> str:
    label = (candidate.label or "").strip("*").removeprefix("Open ")
    return f"Problem {label}" if candidate.form is Form.NUMBERED and label[:1].isdigit() else label


def _handles(candidate: Candidate, credit: Credit) -> list[str]:
    names = credit.names if len(credit.names) == 1 else ()  # of two, one is some other problem's
    return [handle for handle in (*names, _label(candidate)) if " " in handle]


def _keys(candidate: Candidate, credit: Credit) -> list[str]:
    """Return what a mention must have: of a label only the number, as its word may be plural."""
    handles = _handles(candidate, credit)
    return [handle.rpartition(" ")[2] if _is_numbered(handle) else handle for handle in handles]


def _is_numbered(label: str) -> bool:
    return " " in label and label[-1].isdigit()
