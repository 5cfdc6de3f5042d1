"""Find the sentences that may tell a problem's status, and describe each to the scorers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unsolved.agents.builtin import cues
from unsolved.agents.builtin.learned.grams import grams
from unsolved.agents.builtin.learned.scorer import Case
from unsolved.agents.builtin.status import phrases
from unsolved.agents.builtin.status.mentions import Mentions, mention_of, surnames_of
from unsolved.agents.candidates import Candidate
from unsolved.agents.credit import Credit
from unsolved.agents.paper import Paper, Sentence, keyword
from unsolved.records import Form, Kind
from unsolved.text.words import stems

_NOTES = ("solution", "answer", "update", "status")
_REACH = 8  # blocks after a problem that may comment on it
_MOST_COMMENTS = 10  # sentences, outside update notes
_A_LABEL = re.compile(r"\b(Conjecture|Question|Problem)s? [A-Z]?[\d.]*\d\b( (of|in|from) \[)?")
_A_PROBLEM = re.compile(r"conjectur|question|problem", re.I)
_SECOND_PART = re.compile(r"\s\(?(b|ii)\) ")  # " (ii) "
# "holds for all planar graphs"
_FOR_A_CLASS = re.compile(
    r"(?:thisproblem|conjecture|question|problem|true|holds|proved) for (?:all |every |any )?"
    r"((?:(?!by|in|and|using|with)[\w¤-]+ ?){1,4})",
    re.I,
)
# "We disprove Conjecture 2", with "thisproblem" for its label
_SAYS_SETTLED = re.compile(
    rf"{phrases.SETTLE} (\w+ ){{0,2}}thisproblem"
    r"|(proof of|counter-?examples? to|answer to) thisproblem"
    rf"|thisproblem,? ((is|was|has been) (\w+ ){{0,2}}(true|false|{phrases.SETTLED})|holds|fails)",
    re.I,
)
_A_VERB = re.compile(rf"\b{phrases.SETTLE}\b|counter-?example", re.I)
_QUALIFYING = ("hedged", "negated", "partly", "retracted")
_GENERAL = set(stems("values cases dimensions positive integers natural numbers real choices"))


@dataclass(frozen=True)
class Witness:
    sentence: Sentence
    place: str  # own, after, before, abstract or elsewhere
    steps: int = 0  # sentences away
    is_noted: bool = False  # in an update note


def witnesses(
    mentions: Mentions, candidate: Candidate, credit: Credit, later: Sentence | None
) -> list[Witness]:
    """`later` is where the next problem starts."""
    paper = mentions.paper
    before = paper.before(candidate.first, 3)
    is_top = paper.opens_section(candidate.first, 3)
    found = [
        *(Witness(sentence, "own", at) for at, sentence in enumerate(candidate.sentences)),
        *(
            Witness(s, "before", is_noted=True)
            for s in before
            if is_top and keyword(paper.blocks[s.block]) == "status"
        ),
        *_comments(paper, candidate, later),
        *(Witness(s, "before", at) for at, s in enumerate(before[:3]) if not paper.is_collection),
        *(Witness(sentence, "abstract") for sentence in paper.front if not paper.is_collection),
        *(Witness(sentence, "elsewhere") for sentence in mentions.sentences(candidate, credit)),
    ]
    first = {witness.sentence: witness for witness in reversed(found)}
    return [w for w in found if first[w.sentence] is w and not w.sentence.words.endswith("?")]


def _comments(paper: Paper, candidate: Candidate, later: Sentence | None) -> Iterator[Witness]:
    is_noted, steps = False, 0
    for index in range(candidate.last.block, min(candidate.last.block + _REACH, len(paper.blocks))):
        block = paper.blocks[index]
        opens_note = keyword(block) in _NOTES or bool(phrases.UPDATE.match(block.plain))
        if block.kind is Kind.REFERENCE or (block.kind is Kind.HEADING and not opens_note):
            return
        under_note = is_noted and paper.blocks[index - 1].kind is Kind.HEADING
        is_noted = (opens_note and index != candidate.last.block) or under_note
        is_comment = block.kind is not Kind.HEADING and keyword(block) != "proof"
        for sentence in paper.sentences(index) if is_comment else []:
            if later and sentence >= later:
                return
            if sentence > candidate.last:
                is_noted = is_noted or bool(phrases.UPDATE.match(sentence.words))
                if is_noted or steps < _MOST_COMMENTS:
                    yield Witness(sentence, "after", steps, is_noted)
                steps += 1


def witness_cases(
    paper: Paper, candidate: Candidate, credit: Credit, found: Sequence[Witness], rivals: int
) -> list[Case]:
    """`rivals` counts the paper's other problems."""
    mention, asked = re.compile(mention_of(candidate, credit), re.I), candidate.words
    topic, surnames = set(stems(asked)), surnames_of(credit)
    near = [witness for witness in found if witness.place in ("own", "after")]
    of_problem: dict[str, float] = {
        "is_prose": candidate.form is Form.PROSE,
        "is_collection": paper.is_collection,
        "problem_place": candidate.first.block / len(paper.blocks),
        "rivals": math.log1p(rivals),
        "is_credited": bool(surnames),
        "is_labelled": bool(candidate.label),
        "was_reported": bool(cues.REPORTED.search(asked) or cues.FORMERLY.search(asked)),
        "is_called_open": bool(cues.OPEN.search(asked) or cues.WISH.search(asked)),
        "has_parts": bool(_SECOND_PART.search(paper.quote(candidate.sentences)))
        or asked.count("?") > 1,
        "still_open": any(phrases.STILL_OPEN.search(w.sentence.words) for w in near),
    }
    cases = []
    for witness in found:
        sentence = witness.sentence
        words = _A_LABEL.sub("otherproblem", mention.sub("thisproblem", sentence.words))
        said, block = set(stems(words)), paper.blocks[sentence.block]
        between = (w.sentence.words for w in near if candidate.last < w.sentence < sentence)
        scope = _FOR_A_CLASS.search(words)
        signs = {
            "verdict": phrases.VERDICT,
            "update": phrases.UPDATE_VERDICT,
            "hedged": phrases.HEDGED,
            "negated": phrases.NEGATED,
            "partly": phrases.PARTLY,
            "retracted": phrases.RETRACTED,
            "progress": phrases.PROGRESS,
            "own_work": phrases.OWN_WORK,
            "still_open": phrases.STILL_OPEN,
            "problem": _A_PROBLEM,
        }
        values = of_problem | {f"cue_{n}": bool(c.search(sentence.words)) for n, c in signs.items()}
        is_said = bool(_SAYS_SETTLED.search(words) or values["cue_verdict"])
        values |= {
            witness.place: True,
            "says_settled": is_said,
            "is_clear": is_said and not any(values[f"cue_{name}"] for name in _QUALIFYING),
            "has_verb": bool(_A_VERB.search(words)),
            "steps": witness.steps,
            "is_noted": witness.is_noted,
            "same_block": sentence.block == candidate.last.block,
            "names_it": "thisproblem" in words,
            "names_another": "otherproblem" in words,
            "names_proposer": bool(surnames & said),
            "another_between": any(cues.REPORTED.search(w) or _A_LABEL.search(w) for w in between),
            "shared": len(topic & said) / (len(topic) + 1),
            "narrower": bool(scope and set(stems(scope[1])) - topic - _GENERAL),
            "formulas": words.count("¤"),
            "length": math.log1p(len(words.split())),
            "is_result": keyword(block) in cues.RESULT_KEYWORDS,
            "is_footnote": block.kind is Kind.FOOTNOTE,
        }
        # A label says what "this conjecture" does, so the words of both are weighed as one.
        cases.append(
            Case(values, frozenset(grams(words.replace("thisproblem", "this conjecture"))))
        )
    return cases
