"""Turn a labelled paper into examples for each scorer."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from training.corpus import Source, paper_of
from training.labels import Label, Need, Sentences, audits, gold_labels, is_labelled, own_labels
from training.places import Places
from unsolved.agents.bibliography import Bibliography
from unsolved.agents.builtin import cues
from unsolved.agents.builtin.extractor import stated_problems
from unsolved.agents.builtin.extractor.cases import sentence_case, stated_case
from unsolved.agents.builtin.extractor.prose import open_blocks
from unsolved.agents.builtin.learned.scorer import Case
from unsolved.agents.builtin.refiner import cases
from unsolved.agents.builtin.refiner.account import distinct_leans
from unsolved.agents.builtin.refiner.balance import lead_of
from unsolved.agents.builtin.refiner.extent import neighbours
from unsolved.agents.builtin.refiner.leans import Concordance, Lean, leans_in
from unsolved.agents.builtin.status.mentions import Mentions
from unsolved.agents.builtin.status.witnesses import witness_cases, witnesses
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import credit
from unsolved.agents.paper import Paper, Sentence
from unsolved.records import Form

_PLAIN_SHARE = 0.1  # of the sentences with no hint of a problem, that are learned from
_PASSAGE_SHARE = 0.3  # likewise of the leans in passages that are not needed
_LABEL_WEIGHT = 0.3  # against an audit, where both tell what a reader lacks
_KEPT = 0.65
_DEFINES = 2.5  # the sign from which an author is taken to define a term
_SETS_UP = re.compile(r"\W*(Let|Suppose|Assume|Given|Consider|Fix|Denote|Soit)\b")
_REFERENCE = re.compile(r"[A-Z][a-z]+\.? \(?[A-Z]?[\d.]+")  # rules resolve "Theorem 2"


@dataclass(frozen=True)
class Example:
    case: Case
    answer: float  # between 0 and 1 where an editor could go either way
    weight: float = 1
    key: str = ""  # of a lean, whose usage differs from fold to fold


@dataclass
class Lesson:
    """All that one paper teaches."""

    author: str
    fold: int | None  # None for invented text, which every fold learns from
    examples: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    used: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)


def lesson_of(source: Source) -> Lesson:
    paper, lesson = paper_of(source), Lesson(source.author, source.fold)
    words, stated, chance = Concordance(paper), stated_problems(paper), random.Random(0)
    for use in words:
        lesson.used.add(use.key)
        if words.sign(use) >= _DEFINES:
            lesson.defined.add(use.key)
    places = Places(paper)
    own, gold = own_labels(source, places), gold_labels(source, paper)
    if own is not None or gold is not None:
        _add_finding(lesson, source, paper, stated, _answers(own or [], gold), chance)
    labels = [label for label in own or [] if not label.is_repeat]
    for label in labels:
        candidate = _candidate(label, stated)
        lesson.examples["joins"] += _joins(paper, label, candidate)
        case = cases.question_case(paper, label.question, label.lead)
        lesson.examples["suffices"].append(Example(case, label.is_enough, _LABEL_WEIGHT))
        _add_omission(lesson, words, label, chance)
        _add_needs(lesson, words, label, chance)
        starts = [*(c.first for c in stated), *(other.question[0] for other in labels)]
        later = min((start for start in starts if start > candidate.last), default=None)
        add_status(lesson, paper, label, candidate, later, len(labels) - 1)
    for audit in audits(source, places):
        lead = lead_of(paper, audit.question, set(audit.context))
        case = cases.question_case(paper, audit.question, lead)
        if audit.lacking is not None:
            lesson.examples["suffices"].append(Example(case, audit.is_definite))
            statement = (*(s for s in audit.context if s not in lead), *lead, *audit.question)
            _add_stumbles(lesson, words, statement, audit.question, audit.lacking, 1, chance)
    lesson.examples = dict(lesson.examples)
    return lesson


def _answers(own: list[Label], gold: list[Label] | None) -> dict[Sentence, float]:
    """Take the corpus's word where there is one; a problem that only ours has is then a doubt."""
    answers = {s: 0.2 for label in own for s in label.question}
    for label in sorted(own if gold is None else gold, key=lambda label: not label.is_optional):
        answer = 0.1 if label.is_repeat else 0.5 if label.is_optional else 1
        answers |= dict.fromkeys(label.question, answer)
    return answers


def _add_finding(
    lesson: Lesson,
    source: Source,
    paper: Paper,
    stated: list[Candidate],
    answers: dict[Sentence, float],
    chance: random.Random,
) -> None:
    for candidate in stated:
        if is_labelled(source, paper, candidate.first.block):
            answer = max(answers.get(sentence, 0) for sentence in candidate.sentences)
            lesson.examples["stated"].append(Example(stated_case(paper, candidate), answer))
    blocks = {index for candidate in stated for index in candidate.blocks}
    for index in (i for i in open_blocks(paper, blocks) if is_labelled(source, paper, i)):
        for sentence in paper.sentences(index):
            answer, has_hint = answers.get(sentence, 0), cues.hints(sentence.words)
            others = (s for s in paper.sentences(index) if s in answers and s != sentence)
            if answer and not has_hint and any(cues.hints(other.words) for other in others):
                continue  # it only sets the problem up
            if answer or has_hint or chance.random() < _PLAIN_SHARE:
                weight = 1 if answer or has_hint else 1 / _PLAIN_SHARE
                case = sentence_case(paper, sentence, blocks)
                lesson.examples["poses"].append(Example(case, answer, weight))


def _candidate(label: Label, stated: list[Candidate]) -> Candidate:
    overlapping = (c for c in stated if not set(c.sentences).isdisjoint(label.question))
    return next(overlapping, Candidate(label.question, Form.PROSE))


def _joins(paper: Paper, label: Label, candidate: Candidate) -> Iterator[Example]:
    question = label.question
    lead = [s for s in paper.before(question[0], 6) if label.lead and s >= label.lead[0]]
    yield from _outwards(paper, "lead", question, lead)
    if candidate.form is Form.PROSE:
        cores = [s for s in question if cues.hints(s.words) and not _SETS_UP.match(s.words)]
        for core in cores or question[-1:]:
            yield from _outwards(paper, "question", (core,), question)


def _outwards(
    paper: Paper, role: str, core: Sentences, whole: Sentences | list[Sentence]
) -> Iterator[Example]:
    for is_before in (True,) if role == "lead" else (True, False):
        for steps, other in enumerate(neighbours(paper, role, core, is_before)):
            yield Example(cases.join_case(paper, role, core, other, steps), other in whole)
            if other not in whole:
                break
            core = (other, *core) if is_before else (*core, other)


def _add_needs(lesson: Lesson, words: Concordance, label: Label, chance: random.Random) -> None:
    question = label.question
    needed: set[str] = set()
    unsure: set[str] = set()
    cores: dict[Sentence, Sentences] = {}
    for need in label.needs:
        lean, touched = _lean_of(words.paper, need)
        unsure |= touched
        if not lean or lean.key in needed:
            continue
        needed.add(lean.key)
        uses = cases.options(words, lean, question)
        right = [use for use in uses if any(use.sentence in p for p in need.passages)]
        for use, case in zip(uses, cases.passage_cases(words, lean, uses, question), strict=True):
            lesson.examples["explains"].append(Example(case, use in right))
        if inside := [use for use in right if use.sentence in need.passages[0]]:
            cores[max(inside, key=words.sign).sentence] = need.passages[0]
    for core, passage in cores.items():
        lesson.examples["joins"] += _outwards(words.paper, "passage", (core,), passage)
    passages = (need.passages[0] for need in label.needs if need.passages)
    for within in dict.fromkeys(filter(None, [question, label.lead, *passages])):
        is_asked = within == question
        for lean in distinct_leans(within, () if is_asked else question):
            is_needed = lean.key in needed
            share = 1 if is_needed or is_asked else _PASSAGE_SHARE
            if is_needed or (lean.key not in unsure and chance.random() < share):
                case = cases.need_case(words, lean, within, question)
                lesson.examples["needs"].append(Example(case, is_needed, 1 / share, lean.key))


def _add_omission(lesson: Lesson, words: Concordance, label: Label, chance: random.Random) -> None:
    """Leave out some of a problem's passages: a reader then stumbles over their terms."""
    kept = {s for n in label.needs if n.passages and chance.random() < _KEPT for s in n.passages[0]}
    statement = (*sorted(kept - {*label.lead, *label.question}), *label.lead, *label.question)
    unmet = [n for n in label.needs if all(set(p).isdisjoint(statement) for p in n.passages)]
    _add_stumbles(lesson, words, statement, label.question, unmet, _LABEL_WEIGHT, chance)


def _add_stumbles(
    lesson: Lesson,
    words: Concordance,
    statement: Sentences,
    question: Sentences,
    unmet: Sequence[Need],
    weight: float,
    chance: random.Random,
) -> None:
    found = [_lean_of(words.paper, need) for need in unmet]
    lacking = {lean.key for lean, _ in found if lean}
    unsure = {key for _, touched in found for key in touched}
    for lean in distinct_leans(statement, ()):
        is_lacking = lean.key in lacking
        share = 1 if is_lacking else weight * (1 if lean.symbol else 0.5)
        if is_lacking or (lean.key not in unsure and chance.random() < share):
            case = cases.gap_case(words, lean, statement, question)
            lesson.examples["stumbles"].append(Example(case, is_lacking, weight / share, lean.key))


def _lean_of(paper: Paper, need: Need) -> tuple[Lean | None, set[str]]:
    """Return the lean that a labelled term is, and the keys of all those that it touches."""
    if not need.term:
        return None, set()
    (block, start), (_, last) = need.term
    spans = [
        (lean, s.start + lean.start, s.start + lean.end)
        for s in paper.sentences(block)
        if s.start <= last and start < s.end
        for lean in leans_in(s)
    ]
    touched = {lean.key for lean, first, end in spans if first <= last and start < end}
    inside = [
        lean
        for lean, first, end in spans
        if start - 1 <= first <= last and (lean.symbol or end <= last + 4)
    ]
    if _REFERENCE.match(paper.blocks[block].text, start):
        return None, touched
    given = {lean.family for passage in need.passages for s in passage for lean in leans_in(s)}

    def rank(lean: Lean) -> tuple[object, ...]:
        is_apt = lean.symbol.distinctive if lean.symbol else len(lean.key.split()) + 1
        return lean.family in given, is_apt, -lean.start

    return max(inside, key=rank, default=None), touched


def add_status(
    lesson: Lesson,
    paper: Paper,
    label: Label,
    candidate: Candidate,
    later: Sentence | None,
    rivals: int,
) -> None:
    credited = credit(paper, candidate, Bibliography(paper))
    found = witnesses(Mentions(paper), candidate, credited, later)
    described = witness_cases(paper, candidate, credited, found, rivals)
    for witness, case in zip(found, described, strict=True):
        is_full = witness.sentence in label.settling and label.status == "resolved"
        settles = witness.sentence in (*label.settling, *label.partly_settling)
        lesson.examples["settles"].append(Example(case, settles))
        if settles:
            lesson.examples["fully"].append(Example(case, is_full))
