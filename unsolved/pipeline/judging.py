"""Put doubtful duplicates and near neighbours to a model."""

from __future__ import annotations

from unsolved.agents.llm.asker import Asker
from unsolved.agents.llm.replies import BadReplyError
from unsolved.agents.modelled.critics import is_discerning
from unsolved.agents.modelled.pairs import compared
from unsolved.records import PendingError
from unsolved.store import similar, states
from unsolved.store.connection import Row, transaction

_NEAR = 0.82  # the cosine from which neighbours in different works are worth a question


def judge_pairs(client: Asker, every_doubtful: bool) -> list[str]:
    """Judge the pairs with a model's record, or all doubtful ones too; return any notices."""
    settings = client.settings
    with transaction(settings) as connection:
        pairs = similar.unjudged(connection, _NEAR, every_doubtful)

    def judge(pair: Row) -> None:
        likeness, why = compared(client, pair["first_text"], pair["second_text"])
        with transaction(settings) as connection:
            similar.record_judgment(connection, pair, likeness, why, settings.model_for("judge"))
            states.settle(connection, [pair["first"], pair["second"]])

    try:
        if pairs and not is_discerning(client, "judge"):
            return ["no pair was judged, as the judge approves of plainly wrong statements"]
        client.each(judge, pairs)
    except BadReplyError as error:
        return [f"some pairs were not judged: {error}"]
    except PendingError:
        pass
    return []
