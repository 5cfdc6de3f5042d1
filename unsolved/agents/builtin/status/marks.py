"""What headings, marks and status lines say of a problem. They need no judging."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from unsolved.agents.builtin.status.mentions import Mentions, mention_of, surnames_of
from unsolved.agents.builtin.status.phrases import (
    OWN_WORK,
    PARTLY,
    RESTRICTED,
    SETTLED,
    SOLVED_TITLE,
    STATED_AS_SETTLED,
    STATUS_LINE,
)
from unsolved.agents.builtin.status.witnesses import Witness
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import Credit
from unsolved.agents.paper import Paper, Sentence
from unsolved.records import DONE, Evidence, Form, Status
from unsolved.text.words import stems

Finding = tuple[Status, Evidence]


def finding(paper: Paper, sentence: Sentence, status: Status) -> Finding:
    return status, Evidence(status.value.replace("_", " "), sentence.text, paper.span([sentence]))


def from_marks(mentions: Mentions, candidate: Candidate) -> Iterator[Finding]:
    """Yield what the problem's heading or opening words, its list's heading or a star says."""
    paper = mentions.paper
    for heading in paper.headings[candidate.first.block][-2:]:
        title = paper.blocks[heading].plain
        if candidate.form is not Form.PROSE and _announces_solved(title):
            yield finding(paper, paper.sentences(heading)[0], Status.SOLVED)
    if candidate.form is Form.NUMBERED:
        for lead in paper.sentences(paper.index.before_list[candidate.first.block])[-1:]:
            if re.search(r"following|:$", lead.words) and _announces_solved(lead.words):
                yield finding(paper, lead, Status.SOLVED)
    if candidate.form is Form.PROSE and (own := STATED_AS_SETTLED.match(candidate.first.words)):
        status = Status.PARTIALLY_SOLVED if PARTLY.search(own[0]) else Status.SOLVED
        yield finding(paper, candidate.first, status)
    note = candidate.note or ""
    if re.search(rf"(?<!un){SETTLED}|\bfalse\b|now a theorem", note, re.I):
        status = Status.PARTIALLY_SOLVED if PARTLY.search(note) else Status.SOLVED
        yield status, Evidence(status.value, note, paper.span(candidate.sentences[:1]))
    if paper.blocks[candidate.first.block].label == DONE:
        yield finding(paper, candidate.first, Status.SOLVED)
    if "*" in (candidate.label or "") and mentions.legend:
        yield finding(paper, mentions.legend, Status.SOLVED)


def _announces_solved(title: str) -> bool:
    mixed = re.search(r"open|unsolved|\b(not|some|if|we|partial\w*)\b|\?", title, re.I)
    return len(title.split()) < 16 and bool(SOLVED_TITLE.search(title)) and not mixed


def from_proofs(mentions: Mentions, candidate: Candidate, credit: Credit) -> Iterator[Finding]:
    """Yield what a title such as "Proof of Conjecture 2" says."""
    paper = mentions.paper
    proof = (
        r"\W*(?:an? |the )?(?:proof|disproof|solution|resolution|counter-?examples?) (?:of"
        rf"|to) {mention_of(candidate, credit)}(?P<rest>.*)"
    )
    for index, title in mentions.titles(candidate, credit):
        if match := re.match(proof, title, re.I):
            status = Status.PARTIALLY_SOLVED if match["rest"].strip(". ") else Status.SOLVED
            span = paper.span(paper.sentences(index)[:1]) if paper.sentences(index) else None
            yield status, Evidence(status.value.replace("_", " "), title, span)


def from_title(paper: Paper, candidate: Candidate, credit: Credit) -> Iterator[Finding]:
    """Yield what "A proof of Miller's conjecture" says of Miller's problem, early in the paper."""
    title, is_early = paper.title, candidate.first.block < len(paper.blocks) / 3
    if is_early and OWN_WORK.search(title) and surnames_of(credit) & set(stems(title)):
        status = Status.PARTIALLY_SOLVED if PARTLY.search(title) else Status.SOLVED
        yield status, Evidence(status.value.replace("_", " "), title)


def from_status_line(paper: Paper, witnesses: Sequence[Witness]) -> Finding | None:
    """Return what a note such as "Status: still open" says, which ends the matter."""
    for witness in witnesses:
        sentence = witness.sentence
        if witness.is_noted and (line := STATUS_LINE.match(sentence.words)):
            is_partial = line["partly"] or RESTRICTED.match(sentence.words, line.end())
            is_partial = is_partial or (line["yes"] and PARTLY.search(sentence.words))
            settled = Status.PARTIALLY_SOLVED if is_partial else Status.SOLVED
            return finding(paper, sentence, Status.OPEN if line["open"] else settled)
    return None
