"""Derive each problem's state from its doubts, its similar problems and people's decisions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass

from unsolved.records import Likeness, Pair, Reason, State
from unsolved.store.db.connection import Connection, insert, rows
from unsolved.store.query import word_index
from unsolved.store.query.filters import AMONG

# A person's verdict on a pair stands in place of dedup's.
_BINDING_PAIRS = """
    SELECT first, second, similarity, if(verdict = 'same', 'same', likeness) AS likeness, why
    FROM pairs LEFT JOIN standing_decisions
        ON first = problem_id AND second = other_id AND topic = 'pair'
    WHERE (likeness <> 'related' OR verdict = 'same') AND verdict IS DISTINCT FROM 'distinct'
    AND (first IN (SELECT unnest($1::VARCHAR[])) OR second IN (SELECT unnest($1::VARCHAR[])))
"""
_FACTS = f"""
    SELECT r.problem_id, r.number AS revision, superseded, verdict,
        is_paper AND form <> 'imported' AS is_paper, coalesce(
        (SELECT list_sort(list(DISTINCT reason)) FROM review_items i
         WHERE i.problem_id = r.problem_id AND i.revision = r.number), []) AS reasons,
        w.id IN (SELECT work_id FROM review_items WHERE reason = 'withdrawn') AS withdrawn,
        EXISTS (FROM objections o WHERE o.problem_id = r.problem_id
            AND o.statement = r.statement AND o.status = r.status) AS failed_assessment
    FROM latest r JOIN (FROM problems WHERE id {AMONG}) p ON p.id = r.problem_id
    JOIN works w ON w.id = p.work_id
    LEFT JOIN standing_decisions d ON d.problem_id = r.problem_id AND d.other_id IS NULL
    WHERE r.problem_id IN (SELECT unnest($among::VARCHAR[]))
    AND p.id NOT IN (SELECT problem_id FROM forgotten WHERE problem_id NOTNULL)
    AND w.id NOT IN (SELECT work_id FROM forgotten WHERE work_id NOTNULL)
    AND NOT (superseded AND engine = 'reviewer')  -- its adding was undone, so it has no state
"""
_ORDERS = """
    SELECT detail ->> 'first' AS first, if(first = problem_id, other_id, problem_id) AS second
    FROM live_decisions WHERE topic = 'order' AND problem_id IN (SELECT unnest(?::VARCHAR[]))
    QUALIFY number = max(number)
        OVER (PARTITION BY least(problem_id, other_id), greatest(problem_id, other_id))
"""


@dataclass(frozen=True)
class Facts:
    problem_id: str
    revision: int = 1
    superseded: bool = False
    is_paper: bool = True
    verdict: str | None = None
    reasons: Collection[str] = ()
    withdrawn: bool = False
    # It has no part in `rank`: an unjudged copy would be accepted in the failure's place.
    failed_assessment: bool = False

    @property
    def rank(self) -> tuple[bool, bool, bool, str]:
        """Order the problems of a group, the one to keep first."""
        doubted = bool(self.reasons) or self.withdrawn
        return self.verdict != "accept", doubted, not self.is_paper, self.problem_id


@dataclass(frozen=True)
class Standing:
    problem_id: str
    revision: int
    state: State
    reasons: tuple[str, ...] = ()
    duplicate_of: str | None = None
    similarity: float | None = None


def derive(
    problems: Iterable[Facts], pairs: Iterable[Pair], orders: Iterable[tuple[str, str]] = ()
) -> list[Standing]:
    """Settle whole groups of problems. The result does not depend on the order of the input.

    Each of `orders` puts one problem before another, for as long as the two are a pair.
    """
    near: dict[str, list[tuple[str, Pair]]] = defaultdict(list)
    for pair in pairs:
        near[pair.first].append((pair.second, pair))
        near[pair.second].append((pair.first, pair))
    kept: set[str] = set()
    standings = []
    binding = [(a, b) for a, b in orders if any(other == a for other, _ in near[b])]
    for facts in _ranked(problems, binding):
        key, accepted = facts.problem_id, facts.verdict == "accept"
        # These two are shown even on what a person has accepted.
        flags = (Reason.WITHDRAWN,) if facts.withdrawn else ()
        changed = (Reason.PAPER_CHANGED,) if Reason.PAPER_CHANGED in facts.reasons else ()
        objected = (Reason.FAILED_ASSESSMENT,) if facts.failed_assessment else ()
        doubts = dict.fromkeys((*facts.reasons, *objected))  # an import may bring the same one
        reasons: tuple[str, ...] = (*changed, *flags) if accepted else (*doubts, *flags)
        if facts.superseded or facts.verdict == "reject":
            state = State.SUPERSEDED if facts.superseded else State.REJECTED
            standings.append(Standing(key, facts.revision, state))
            continue
        if Reason.NOT_A_PROBLEM in reasons:
            standings.append(Standing(key, facts.revision, State.REJECTED, reasons))
            continue
        rivals = [(p.likeness == Likeness.SAME, p.similarity, o) for o, p in near[key] if o in kept]
        same, similarity, other = max(rivals, default=(False, None, None))
        if same:
            state = State.DUPLICATE
        else:
            kept.add(key)
            if other:
                reasons += (Reason.DOUBTFUL_DUPLICATE,)
            doubted = other or changed or (reasons and not accepted)
            state = State.NEEDS_REVIEW if doubted else State.ACCEPTED
        standings.append(Standing(key, facts.revision, state, reasons, other, similarity))
    return standings


def _ranked(problems: Iterable[Facts], orders: Iterable[tuple[str, str]]) -> list[Facts]:
    waiting = sorted(problems, key=lambda facts: facts.rank)
    live = {f.problem_id for f in waiting if not f.superseded and f.verdict != "reject"}
    ahead: dict[str, set[str]] = defaultdict(set)
    for first, second in orders:
        ahead[second].add(first)
    if not ahead:
        return waiting
    ranked = []
    while waiting:
        # Where the orders go round in a circle, none is free, and the rank decides.
        free = (at for at, facts in enumerate(waiting) if live.isdisjoint(ahead[facts.problem_id]))
        ranked.append(waiting.pop(next(free, 0)))
        live.discard(ranked[-1].problem_id)
    return ranked


def settle(connection: Connection, ids: Collection[str]) -> None:
    """Derive afresh the states of some problems, and of all that are connected to them."""
    group, frontier = set(ids), set(ids)
    pairs: set[Pair] = set()
    while frontier:
        found = {Pair(**row) for row in rows(connection, _BINDING_PAIRS, list(frontier))}
        frontier = {key for pair in found for key in (pair.first, pair.second)} - group
        pairs |= found
        group |= frontier
    facts = [Facts(**row) for row in rows(connection, _FACTS, {"among": list(group)})]
    orders = connection.execute(_ORDERS, [list(group)]).fetchall() if pairs else []
    standings = derive(facts, pairs, orders)
    in_group = "problem_id IN (SELECT unnest(?::VARCHAR[]))"
    connection.execute(f"DELETE FROM states WHERE {in_group}", [list(group)])
    connection.execute(
        f"DELETE FROM review_items WHERE other_id NOTNULL AND {in_group}", [list(group)]
    )
    insert(connection, "states", [asdict(standing) for standing in standings])
    word_index.follow(connection, group)
    why = {(pair.first, pair.second): pair.why for pair in pairs}
    items = [
        {
            "problem_id": s.problem_id,
            "other_id": s.duplicate_of,
            "reason": Reason.DOUBTFUL_DUPLICATE,
            "detail": why[min(s.problem_id, s.duplicate_of), max(s.problem_id, s.duplicate_of)],
        }
        for s in standings
        if s.duplicate_of and s.state is State.NEEDS_REVIEW
    ]
    insert(connection, "review_items", items)
