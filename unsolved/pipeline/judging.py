"""Put doubtful duplicates and near neighbours to a model."""

from __future__ import annotations

from contextlib import suppress

from unsolved.agents.llm.client import Client
from unsolved.agents.llm.replies import BadReplyError
from unsolved.agents.modelled.critics import is_discerning
from unsolved.agents.modelled.pairs import compared
from unsolved.records import PendingError
from unsolved.store import similar, states
from unsolved.store.connection import Row, transaction

_NEAR = 0.82  # the cosine from which neighbours in different works are worth a question


def judge_pairs(client: Client, every_doubtful: bool) -> None:
    """Judge the pairs that a model's records are in, or also all other doubtful ones."""
    settings = client.settings
    with transaction(settings) as connection:
        pairs = similar.unjudged(connection, _NEAR, every_doubtful)

    def judge(pair: Row) -> None:
        likeness, why = compared(client, pair["first_text"], pair["second_text"])
        with transaction(settings) as connection:
            similar.record_judgment(connection, pair, likeness, why, settings.model_for("judge"))
            states.settle(connection, [pair["first"], pair["second"]])

    client.source = "pairs"
    with suppress(PendingError, BadReplyError):
        if pairs and is_discerning(client, "judge"):
            client.each(judge, pairs)
