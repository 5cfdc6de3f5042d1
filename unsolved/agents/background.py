"""Quote what a paper says beside each problem: who posed it, and what is known.

It runs after the gate, so it has no part in what is accepted. It reads only the blocks nearby.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from unsolved.agents.bibliography import Bibliography
from unsolved.agents.candidates import Candidate
from unsolved.agents.paper import Paper, Sentence, keyword
from unsolved.agents.proposers import proposed
from unsolved.records import Background, Problem, Quote
from unsolved.text.words import phrases, stems

_MOST_QUOTES = 4
_REACH = 5  # sentences, on either side
_LEAST_SCORE = 1.5
_LONGEST = 700  # characters of a quote
_THEOREMS = ("theorem", "proposition", "corollary")
_ASIDES = ("remark", "remarks", "comment", "comments", "note", *_THEOREMS)

_BOUND = phrases(
    r"(best|strongest|sharpest|only)[ -](\w+[ -]){0,2}(known|current|previous|available)",
    r"(best|current) (\w+ ){0,3}(bounds?|results?|estimates?|constructions?|algorithms?|records?)",
    r"state[ -]of[ -]the[ -]art",
)
_RESULT = phrases(
    r"(is|are|was|were|been) (\w+ly |also |already |only |now |well[ -])*(known|proved|proven|shown"
    r"|verified|confirmed|established|checked|settled|solved|resolved|answered|improved|tested)",
    r"proved|showed|verified|confirmed|established|disproved|checked|settled|improved",
    r"(ha(s|ve)) (\w+ly |also )?(shown|proven|obtained|constructed)",
    r"we (\w+ly |do |also |can )?(know|show|prove) (that|this|it)",
    r"(conjecture|this|it|statement|answer|question) (\S+ )?(holds|is true|is false|fails"
    r"|is yes|is no|is (positive|negative|affirmative)) (\w+ly )?(for|if|when|in|under|up to)",
    r"(theorem|proposition|corollary|results?) \S* ?(shows?|gives?|implies|yields|proves|confirms)",
    r"partial (results?|progress|answers?)",
    r"(impl(y|ies)|gives?|provides?) an? (\w+ )?(negative|positive|affirmative) answer",
    r"(result|theorem|bound|construction|estimate) (\w+ ){0,4}due to",
)
# "It is not known", "if it could be shown"
_NO_RESULT = phrases(
    r"(not|nothing|never|n't|little|less) (\w+ ){0,2}(known?|been|prove[dn]|shown|verified)",
    r"(could|would|might|to|cannot|should|must|can|will) (\w+ )?be (\w+ly )?\w+(ed|wn|en)",
    r"^(if|given|suppose|assume|assuming)",
    r"(is|was) it|known as|well[ -]known (open |unsolved )?(problem|conjecture|question)",
    r"(in|see) (the next |the following )?section|thank|grateful|organi[sz]ed",
)
_OF_THE_PROBLEM = phrases(
    r"(this|the|these|that|his|her|their|our|above) (\w+ )?(conjecture|question|problem)s?",
    r"(conjecture|question|problem) \d[\d.]*",
    r"the answer|(negative|positive|affirmative) answer|indeed the case",
    r"special cases?|partial (results?|progress|answers?)",
    r"^(\w+,? ){0,2}(this|it) (is|was|has|holds)(?! (\w+ ){1,3}that)",
    r"(proved|showed|shown|verified|confirmed|checked|established) (this|it)",
)
_NUMBERED = re.compile(
    r"(?<!, )\b(?:Conjecture|Question|Problem) \d+(?:\.\d+)*"
)  # not "[3, Problem 4]"
_POINTS_BACK = phrases(
    r"(this|these|the above) (\w+ )?(conjecture|question|problem)s?",
    r"the (conjecture|answer) (is|has|was|holds)",
    r"^(\w+, )?this (is|was|has)",
)


def with_background(
    paper: Paper, candidates: Sequence[Candidate], problems: Sequence[Problem]
) -> list[Problem]:
    bibliography = Bibliography(paper)
    posing = {sentence for candidate in candidates for sentence in candidate.sentences}
    found = []
    for candidate, problem in zip(candidates, problems, strict=True):
        before, after = _beside(paper, candidate, posing)
        credit = proposed(paper, candidate, before, after, bibliography, problem.attributed_to)
        background = Background(
            credit=credit.sentence and _quote(paper, [credit.sentence]),
            is_own=credit.is_own,
            references=credit.references,
            known=tuple(_known(paper, candidate, before, after)),
        )
        found.append(
            replace(
                problem,
                attributed_to=credit.proposer,
                # The engine takes every citation of the sentence, also those of later results.
                origins=credit.origins if credit.proposer and credit.sentence else problem.origins,
                background=None if background == Background() else background,
            )
        )
    return found


def _beside(
    paper: Paper, candidate: Candidate, posing: set[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences on either side, the nearest first, up to another problem or a proof."""

    def is_near(sentence: Sentence) -> bool:
        block = paper.blocks[sentence.block]
        is_own = sentence.block in candidate.blocks
        is_an_entry = paper.is_collection and block.label and keyword(block) not in _ASIDES
        return sentence not in posing and (is_own or not (is_an_entry or keyword(block) == "proof"))

    before = list(takewhile(is_near, paper.before(candidate.first, 2)[:_REACH]))
    after = list(takewhile(is_near, paper.after(candidate.last, 2)[:_REACH]))
    return before, after


def _known(
    paper: Paper, candidate: Candidate, before: list[Sentence], after: list[Sentence]
) -> Iterator[Quote]:
    own, scored = set(stems(candidate.words)), []
    for side in (after, before):
        for distance, sentence in enumerate(side):
            words = sentence.words
            if not _gives_a_result(words) or _is_of_another(words, candidate, side is before):
                continue
            # A sentence earns its place by its cues, the words that it shares, and its nearness.
            cues = sum(2 for cue in (_BOUND, _OF_THE_PROBLEM) if cue.search(words))
            shared = min(len(own.intersection(stems(words))), 4)
            if (score := cues + shared + (-distance / 2 if distance else 1)) >= _LEAST_SCORE:
                scored.append((score, sentence))
    best = sorted(scored, reverse=True)[:_MOST_QUOTES]
    for sentence in sorted(sentence for _, sentence in best):
        quoted = _with_what_it_announces(paper, sentence, after)
        if quoted and not any(map(paper.is_garbled, quoted)):
            quote = _quote(paper, quoted)
            if len(quote.text) <= _LONGEST:
                yield quote


def _gives_a_result(words: str) -> bool:
    is_cued = _BOUND.search(words) or _RESULT.search(words)
    return bool(is_cued and "?" not in words and not _NO_RESULT.search(words))


def _is_of_another(words: str, candidate: Candidate, is_before: bool) -> bool:
    """Tell whether a sentence names some other problem, or points back at one."""
    if labels := _NUMBERED.findall(words):
        return candidate.label not in labels
    return is_before and bool(_POINTS_BACK.search(words))


def _with_what_it_announces(
    paper: Paper, sentence: Sentence, after: list[Sentence]
) -> list[Sentence]:
    """A sentence such as "Miller proved the following" needs the theorem that comes next."""
    if not re.search(r":$|\bthe following\b[^¤]{0,60}$|as follows\W*$", sentence.words):
        return [sentence]
    following = paper.after(sentence, 1)
    if following and keyword(paper.blocks[following[0].block]) in _THEOREMS:
        return [sentence, *following]
    return []


def _quote(paper: Paper, sentences: Sequence[Sentence]) -> Quote:
    return Quote(paper.quote(sentences), paper.span(sentences).page)
