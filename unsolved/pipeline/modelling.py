"""Mining with a model: the driver answers what the agents in the workers ask."""

from __future__ import annotations

from functools import partial
from typing import Any

from pydantic import SecretStr

from unsolved.agents.llm.requests import prompts_hash
from unsolved.pipeline import tasks
from unsolved.pipeline.asking import Asking
from unsolved.pipeline.judging import judge_pairs
from unsolved.pipeline.workers import Workers
from unsolved.pipeline.workers.serving import ask_driver
from unsolved.records import (
    Citing,
    Input,
    Metadata,
    Mined,
)
from unsolved.settings import ROLES
from unsolved.store import claims
from unsolved.store.connection import transaction
from unsolved.titles import names_work


class Modelling(Asking):
    @property
    def fingerprint(self) -> str:
        """Name all that decides what the model engine makes of a file."""
        settings = self._settings
        models = [settings.model_for(role) for role in ROLES]
        limits = settings.context_tokens, settings.output_tokens
        return f"{models} {bool(settings.vision_model)} {settings.mode} {limits} {prompts_hash()}"

    def mine(self, workers: Workers, given: Input) -> Mined:
        def answer(topic: str, *arguments: Any) -> Any:
            if topic == "model":
                return self.client.ask(given.source, *arguments)
            return self._citing(*arguments) if self.client.way != "estimate" else []

        keyless = {"openalex_key": SecretStr(""), "semantic_scholar_key": SecretStr("")}
        settings = self._settings.model_copy(update=keyless)
        task = partial(tasks.mine_with_model, given, settings, self.client.way, ask_driver)
        with self.working_on(given.source):
            return workers.call(task, settings.limits, answer)

    def judge_pairs(self, every_doubt: bool) -> None:
        with self.working_on("pairs"):
            self._summary.notices += judge_pairs(self.client.asker("pairs"), every_doubt)

    def _citing(self, work: Metadata) -> list[Citing]:
        with transaction(self._settings) as connection:
            found = claims.citing(connection)
        cited = (c for claim, c in found if any(names_work(r, work) for r in claim.references))
        return list(dict.fromkeys(cited))
