"""Account for all that a question leans on: is it needed, and which sentences would explain it?"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from unsolved.agents.builtin.learned.scorer import Case, Scorer
from unsolved.agents.builtin.learned.weights import Weights
from unsolved.agents.builtin.refiner.cases import (
    Sentences,
    gap_case,
    need_case,
    options,
    passage_cases,
)
from unsolved.agents.builtin.refiner.introductions import bound_in
from unsolved.agents.builtin.refiner.leans import Concordance, Lean, leans_in
from unsolved.agents.paper import Sentence

_OWN_TERM = 0.7
_NEGLIGIBLE = 0.08  # a chance of being needed below which nothing is looked up


@dataclass(frozen=True)
class Entry:
    lean: Lean
    needed: float  # the chance that a reader must be told
    options: frozenset[Sentence]  # that may tell it
    rank: Callable[[], dict[Sentence, float]]  # put off, since most leans' options never matter

    @cached_property
    def explained_by(self) -> dict[Sentence, float]:
        """Return the chance that each option would tell it."""
        return self.rank()

    def met(self, quoted: set[Sentence]) -> float:
        """Return the chance that some sentences explain it, were it needed."""
        return max((self.explained_by[sentence] for sentence in self.options & quoted), default=0)


class Account:
    """The leans of one question, and of the passages that are quoted for it."""

    def __init__(self, words: Concordance, weights: Weights, question: Sentences) -> None:
        self._words, self._weights, self.question = words, weights, question
        self._entries: dict[Sentences, list[Entry]] = {}

    def entries(self, passage: Sentences) -> list[Entry]:
        """Return the leans that may be needed, the likeliest first."""
        if passage not in self._entries:
            if passage == self.question:
                leans = distinct_leans(passage, ())
            else:  # only what may be looked up is worth the time
                leans = list(filter(self._words.defining, distinct_leans(passage, self.question)))
            cases = [need_case(self._words, lean, passage, self.question) for lean in leans]
            chances = self._chances(self._weights.needs, leans, cases)
            entries = [
                self._entry(lean, chance)
                for lean, chance in zip(leans, chances, strict=True)
                if chance > _NEGLIGIBLE or self._is_own_term(lean)
            ]
            self._entries[passage] = sorted(entries, key=lambda entry: -entry.needed)
        return self._entries[passage]

    def unknown(self) -> list[Lean]:
        """Return the question's abbreviations and functions that are nowhere explained."""
        bound = {symbol.name for symbol in bound_in(self.question)}
        return [
            lean
            for lean in distinct_leans(self.question, ())
            if (lean.symbol.called if lean.symbol else _is_abbreviation(lean))
            and not (lean.symbol and lean.symbol.name in bound)
            and not self._weights.lexicon.is_standard(lean.key)
            and all(use.sentence in self.question for use in self._words.uses(lean))
            and not self._words.defining(lean)
        ]

    def _entry(self, lean: Lean, needed: float) -> Entry:
        uses, rank = options(self._words, lean, self.question), self._ranked
        if not lean.symbol and self._weights.lexicon.is_everyday(lean.key) and needed < _OWN_TERM:
            needed /= 4
        elif self._is_own_term(lean):
            needed, rank = max(needed, _OWN_TERM), self._ranked_with_floors
        sentences = frozenset(use.sentence for use in uses)
        return Entry(lean, needed, sentences, partial(rank, lean, uses))

    def _ranked_with_floors(self, lean: Lean, uses: list[Lean]) -> dict[Sentence, float]:
        chances = self._ranked(lean, uses)
        signed = (use.sentence for use in self._words.uses(lean) if self._words.sign(use) >= 1)
        return chances | {s: max(chances[s], _OWN_TERM / 2) for s in signed if s in chances}

    def _is_own_term(self, lean: Lean) -> bool:
        """Tell a word of the question that no other author uses, and that the paper explains."""
        is_new = lean.key not in self._weights.lexicon.authors and " " not in lean.key
        if lean.symbol or not is_new or lean.sentence not in self.question:
            return False
        uses = self._words.uses(lean)[:5]
        return any(u.sentence not in self.question and self._words.sign(u) >= 1 for u in uses)

    def gaps(self, statement: Sentences) -> list[tuple[Lean, float]]:
        """Return the chance that a reader of some sentences stumbles over each lean in them."""
        leans = [
            lean
            for lean in distinct_leans(statement, ())
            if " " not in lean.key or len(self._words.uses(lean)) > 1  # else hardly a term
            if lean.symbol
            or not self._weights.lexicon.is_plain(lean.key)
            or self._words.defining(lean)
        ]
        cases = [gap_case(self._words, lean, statement, self.question) for lean in leans]
        kept: list[tuple[Lean, float]] = []
        judged = zip(leans, self._chances(self._weights.stumbles, leans, cases), strict=True)
        for lean, chance in sorted(judged, key=lambda pair: -pair[1]):
            if chance > _NEGLIGIBLE / 4 and not any(lean.overlaps(other) for other, _ in kept):
                kept.append((lean, chance))
        return kept

    def _chances(self, scorer: Scorer, leans: list[Lean], cases: list[Case]) -> list[float]:
        usages = (self._weights.lexicon.usage(lean.key) for lean in leans)
        pairs = zip(cases, usages, strict=True)
        return scorer.chances([Case({**c.values, **usage}, c.words) for c, usage in pairs])

    def explanations(self, lean: Lean) -> dict[Sentence, float]:
        return self._ranked(lean, options(self._words, lean, self.question))

    def _ranked(self, lean: Lean, uses: list[Lean]) -> dict[Sentence, float]:
        cases = passage_cases(self._words, lean, uses, self.question)
        chances = self._weights.explains.chances(cases)
        return {use.sentence: chance for use, chance in zip(uses, chances, strict=True)}


def _is_abbreviation(lean: Lean) -> bool:
    return lean.key.isupper() and " " not in lean.key and not lean.sentence.words.isupper()


def distinct_leans(passage: Sentences, known: Sentences) -> list[Lean]:
    """Return the first use of each lean in a passage, but for those of some other sentences."""
    seen = {lean.key for sentence in known for lean in leans_in(sentence)}
    first: dict[str, Lean] = {}
    for lean in (lean for sentence in passage for lean in leans_in(sentence)):
        if lean.key not in seen:
            first.setdefault(lean.key, lean)
    return list(first.values())
