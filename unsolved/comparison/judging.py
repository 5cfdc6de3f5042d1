"""Put a comparison's matches to the pair judge."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

from unsolved.agents.model.critics import is_discerning
from unsolved.agents.model.pairs import compared
from unsolved.attempts.session import Session
from unsolved.comparison.results import Compared, Match, Verdict
from unsolved.llm.replies import BadReplyError
from unsolved.records import Failure, Likeness, PendingError, Role

_VERDICTS = {Likeness.SAME: Verdict.SAME, Likeness.RELATED: Verdict.DISTINCT}


class Judging(Session):
    def judge_all(self, problems: Sequence[Compared]) -> None:
        """A match that the judge is not sure of, or has not reached, keeps its verdict."""
        assert self._account
        asker = self._account.client.asker
        pairs = [(p, m) for p in problems for m in p.matches if m.verdict is not Verdict.SAME]
        is_trusted = not self.outcome.is_estimate
        try:
            if pairs and not is_discerning(asker("comparison"), Role.JUDGE):
                raise BadReplyError("it approves of plainly wrong statements")
        except BadReplyError as error:
            self.outcome.failures.append(Failure(self.judge, f"it cannot be the judge: {error}"))
            return
        except PendingError:
            is_trusted = False  # the pairs go into the same batch; their verdicts wait in the cache

        def ask(pair: tuple[Compared, Match]) -> tuple[Likeness | None, str]:
            return compared(asker(pair[0].id), pair[0].statement, pair[1].statement)

        with closing(self.each(pairs, len(pairs), ask, lambda pair: pair[0].id)) as answers:
            for (problem, match), (likeness, reason) in answers:
                if is_trusted:
                    _settle(problem, match, likeness, reason)


def _settle(problem: Compared, match: Match, likeness: Likeness | None, reason: str) -> None:
    match.verdict, match.reason = _VERDICTS[likeness] if likeness else match.verdict, reason
    if match.verdict is Verdict.DISTINCT:
        problem.matches.remove(match)
        problem.ruled_out.append(match)
    problem.matches.sort(key=lambda other: list(Verdict).index(other.verdict))
