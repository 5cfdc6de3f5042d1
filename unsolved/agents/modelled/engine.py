"""The model engine's part in the graph, with the same records out as the built-in engine's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rapidfuzz import fuzz

from unsolved.agents import refiner as builtin
from unsolved.agents.candidates import Candidate
from unsolved.agents.checks import latex_faults
from unsolved.agents.llm.asker import Asker
from unsolved.agents.llm.replies import BadReplyError
from unsolved.agents.llm.requests import Message, prompt, prompts_hash
from unsolved.agents.modelled import critics, refiner
from unsolved.agents.modelled.answers import Pointer, Transcript
from unsolved.agents.modelled.extractor import Findings, candidate_at, extract
from unsolved.agents.modelled.pointing import fenced, located
from unsolved.agents.modelled.tools import Tools
from unsolved.agents.paper import MATH, Paper
from unsolved.records import Citing, Doubt, Metadata, Posed, Problem, Reason, Region

_SAME_PROSE = 90  # out of 100


@dataclass(frozen=True)
class Engine:
    client: Asker
    citing: Callable[[Metadata], Sequence[Citing]] = lambda _: ()
    crop: Callable[[Sequence[Region]], list[bytes]] | None = None  # where there is a PDF

    def extract(self, paper: Paper, seeds: list[Candidate]) -> Findings:
        return extract(self.client, paper, seeds, self.client.settings.mode or "thorough")

    def extract_again(
        self, paper: Paper, seeds: list[Candidate], stored: Sequence[Posed]
    ) -> tuple[Findings, list[str]]:
        """Judge only some stored problems, and return each candidate's id as well."""
        again = {posed.id: _quoted(paper, seeds, posed.question) for posed in stored}
        chosen = [replace(candidate, key=key) for key, candidate in again.items() if candidate]
        found = extract(self.client, paper, chosen, "candidates")
        found.notices += [f"{key} is no longer in the text" for key in again if not again[key]]
        return found, [candidate.key for candidate in found.candidates]

    def refine(self, paper: Paper, candidates: list[Candidate]) -> list[Problem]:
        client, tools = self.client, Tools(paper, partial(self.citing, paper.document.metadata))
        # A rejected one is no neighbour of the others, for "the previous problem" and the like.
        live = [candidate for candidate in candidates if not candidate.rejected]
        drafts = dict(zip(live, builtin.refine(paper, live), strict=True))
        crops = {candidate: self._crops(paper, candidate, drafts[candidate]) for candidate in live}

        def refined(candidate: Candidate) -> Problem:
            draft = self._mended(drafts[candidate], crops[candidate])
            return refiner.refine(client, tools, paper, candidate, draft)

        # The critic is tried beside the first requests, so that this adds no round to a batch.
        steps: list[Callable[[], Any]] = [self._doubts_on_critic] * bool(live)
        steps += [partial(refined, candidate) for candidate in live]
        results = client.each(lambda step: step(), steps)
        problems = {
            candidate: replace(problem, doubts=problem.doubts + results[0])
            for candidate, problem in zip(live, results[1:], strict=True)
        }
        every = (problems.get(candidate) or _rejected(paper, candidate) for candidate in candidates)
        return [replace(p, engine=self.name, prompt_hash=prompts_hash()) for p in every]

    @property
    def name(self) -> str:
        return self.client.settings.model_for("refiner")

    def _doubts_on_critic(self) -> tuple[Doubt, ...]:
        try:
            if critics.is_discerning(self.client):
                return ()
            cause = "the critic approves of plainly wrong statements"
        except BadReplyError as error:
            cause = str(error)
        return (Doubt(Reason.MODEL_FAILED, cause),)

    def _crops(self, paper: Paper, candidate: Candidate, draft: Problem) -> list[bytes]:
        """Crop beforehand, on one thread, as PyMuPDF requires."""
        if not (self.crop and draft.span and self.client.settings.vision_model):
            return []
        garbled = any(map(paper.is_garbled, candidate.sentences))
        garbled = garbled or any(latex_faults(draft.original_question))
        return self.crop(draft.span.regions) if garbled else []

    def _mended(self, draft: Problem, crops: list[bytes]) -> Problem:
        """Take the formulas from the page's image, provided that the prose stays as it was cut."""
        if not crops:
            return draft
        quote = draft.original_question
        messages: list[Message] = [("user", fenced("question", quote))]
        likely = Transcript(text=None)
        try:
            text = self.client.ask("vision", prompt("transcriber"), messages, likely, crops).text
        except BadReplyError as error:
            return replace(draft, doubts=(*draft.doubts, Doubt(Reason.GARBLED_MATH, str(error))))
        if not text or any(latex_faults(text)):
            return draft
        alike = fuzz.ratio(*(" ".join(MATH.sub(" ", t).split()) for t in (text, quote)))
        return replace(draft, original_question=text.strip()) if alike >= _SAME_PROSE else draft


def _quoted(paper: Paper, seeds: Sequence[Candidate], question: str) -> Candidate | None:
    """Find a stored problem in its paper again."""
    alike = [(fuzz.ratio(paper.quote(seed.sentences), question), seed) for seed in seeds]
    score, best = max(alike, key=lambda pair: pair[0], default=(0, None))
    if score == 100:
        return best
    words = question.split()
    opening, closing = " ".join(words[:10]), " ".join(words[-6:])
    for first in (
        i for i, block in enumerate(paper.blocks) if opening in " ".join(block.text.split())
    ):
        for last in range(first, first + question.count("\n") + 1):
            pointer = Pointer(
                first_block=first, first_words=opening, last_block=last, last_words=closing
            )
            if sentences := located(paper, pointer):
                return candidate_at(paper, sentences, sure=True)
    return best if score >= 80 else None


def _rejected(paper: Paper, candidate: Candidate) -> Problem:
    quote = paper.quote(candidate.sentences)
    return Problem(
        quote,
        quote,
        candidate.form,
        paper.span(candidate.sentences),
        candidate.label,
        doubts=(Doubt(Reason.NOT_A_PROBLEM, candidate.doubt or ""),),
    )
