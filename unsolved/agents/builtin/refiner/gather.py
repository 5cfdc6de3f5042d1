"""Collect the passages that a problem needs, and those that they need in turn."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from unsolved.agents.builtin.learned.weights import Weights
from unsolved.agents.builtin.refiner import conventions, references
from unsolved.agents.builtin.refiner.account import Account, Entry
from unsolved.agents.builtin.refiner.cases import Sentences
from unsolved.agents.builtin.refiner.extent import runs, widened
from unsolved.agents.builtin.refiner.leans import Concordance, leans_in
from unsolved.agents.builtin.refiner.needs import LEAD, Need
from unsolved.agents.candidates import Candidate
from unsolved.agents.paper import Paper, Sentence

# By a lean's distance from the question: the chance that a passage is both needed and right, from
# which it is quoted; and the characters of context up to which it is.
_WORTH = (0.15, 0.22, 0.35)
_ROOM = (2600, 2000, 1500)
_PLAUSIBLE = 0.2  # a passage with less chance of being right only pads the statement
_AS_GOOD = 0.55  # a quoted sentence with this share of the best one's chance will do


class Gatherer:
    def __init__(self, paper: Paper, weights: Weights) -> None:
        self._paper, self._weights = paper, weights
        self.words = Concordance(paper)
        self._conventions = conventions.conventions(paper)

    def account(self, question: Sentences) -> Account:
        return Account(self.words, self._weights, question)

    def gather(
        self, candidate: Candidate, earlier: list[Candidate], account: Account
    ) -> list[Need]:
        paper, question = self._paper, candidate.sentences
        lead = widened(paper, self._weights.joins, "lead", question)[: -len(question)]
        needs = [
            *(Need(LEAD, run) for run in runs(paper, lead)),
            *references.labelled(paper, question),
            *references.pointed_back(paper, candidate, earlier),
            *conventions.standing(paper, candidate, self._conventions),
            *filter(None, [conventions.topic(paper, candidate)]),
        ]
        needs = [need for need in needs if need.sentences]
        taken = {*question, *(sentence for need in needs for sentence in need.sentences)}
        queue = deque([(question, 0), *((n.sentences, 1) for n in needs if n.term != "topic")])
        while queue:
            passage, depth = queue.popleft()
            for need in self._wanted(account, passage, depth, taken):
                size = sum(len(s.text) for s in {*taken, *need.sentences} - {*question})
                if size <= _ROOM[depth] and not taken.issuperset(need.sentences):
                    needs.append(need)
                    taken.update(need.sentences)
                    queue += [(need.sentences, depth + 1)] if depth + 1 < len(_ROOM) else []
        return needs

    def explaining(self, term: str, origin: Sentence) -> list[Sentence]:
        """Return the sentences that may explain a term or a formula, the likeliest first."""
        asked = Sentence(origin.block, origin.start, origin.start, term)
        leans = [lean for lean in leans_in(asked) if self.words.uses(lean)]
        if not leans:
            return []
        lean = max(leans, key=lambda lean: 0 if lean.symbol else len(lean.key.split()))
        chances = self.account((asked,)).explanations(lean)
        return sorted((s for s in chances if chances[s] >= _PLAUSIBLE), key=lambda s: -chances[s])

    def passage(self, sentence: Sentence, question: Sentences = ()) -> Sentences:
        return widened(self._paper, self._weights.joins, "passage", (sentence,), question)

    def _wanted(
        self, account: Account, passage: Sentences, depth: int, taken: set[Sentence]
    ) -> Iterator[Need]:
        if depth == 1:
            yield from references.labelled(self._paper, passage)
        served: list[Entry] = []
        for entry in account.entries(passage):
            if entry.needed < _WORTH[depth]:
                break
            if not entry.options or any(entry.lean.overlaps(e.lean) for e in served):
                continue
            best, chance = max(entry.explained_by.items(), key=lambda pair: pair[1])
            if chance >= _PLAUSIBLE and entry.needed * chance >= _WORTH[depth]:
                served.append(entry)
                if entry.met(taken) < _AS_GOOD * chance:
                    yield Need(entry.lean.shown, self.passage(best, account.question))
