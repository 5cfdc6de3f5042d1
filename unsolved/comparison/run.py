"""A comparison from start to finish: read, embed, rank, and with a model, judge."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from unsolved.comparison import scores
from unsolved.comparison.judging import Judging
from unsolved.comparison.results import Compared, Comparison, Match, Verdict
from unsolved.pipeline.dedup.dedup import as_stored
from unsolved.pipeline.dedup.embedder import Embedder, Vectors, texts_of
from unsolved.pipeline.dedup.likeness import judge
from unsolved.pipeline.report import OnStep, Step
from unsolved.pipeline.workers import Workers
from unsolved.records import Imported, Likeness, State, Status, UnreadableError, UsageError, Wording
from unsolved.settings import Settings, load_settings
from unsolved.store.db.connection import Row, transaction
from unsolved.store.imports.collection import read_collection
from unsolved.store.problems import vectors
from unsolved.store.query.filters import ANY, Filter

_BATCH = 512  # texts between two reports of progress
_SAME_COSINE = 0.9


def compare(
    file: str | Path,
    settings: Settings | None = None,
    *,
    where: Filter = ANY,
    most: int = 3,
    dry_run: bool = False,
    on_step: OnStep = lambda _: None,
) -> Comparison:
    """List up to `most` matches in a file for each problem that is accepted or to review.

    The store gains nothing but a model's cached replies.
    """
    settings, outcome = settings or load_settings(), Comparison(is_estimate=dry_run)
    has_model = bool(settings.model or settings.judge_model)
    if most < 1 or (dry_run and not has_model):
        raise UsageError("--most must be 1 or more, and --dry-run needs --model")
    judging = Judging(settings, outcome, on_step, has_model)
    ours, known = _ours(settings, where)
    try:
        theirs = list(read_collection(Path(file), outcome.failures)[1])
    except UnreadableError as error:
        raise UsageError(f"{file} cannot be compared: {error}") from error
    if not theirs:
        causes = (f" ({failure.source}: {failure.cause})" for failure in outcome.failures)
        raise UsageError(f"{file} has no row with a problem's text{next(causes, '')}")
    outcome.rows = len(theirs)
    with outcome.noting_a_stop():
        known |= _embedded(ours, theirs, known, as_stored(settings), on_step)
        outcome.problems = _matched(ours, theirs, known, most)
    if has_model and not outcome.stopped:
        judging.carry_out(lambda: judging.judge_all(outcome.problems))
    return outcome


def _ours(settings: Settings, where: Filter) -> tuple[list[Row], Vectors]:
    """Return the problems, and the vectors that the store has of their texts."""
    wanted = replace(where, states=where.states or (State.ACCEPTED, State.NEEDS_REVIEW))
    with transaction(settings) as connection:
        ours = vectors.problems_among(connection, wanted)
        stored = vectors.of(connection, [row["id"] for row in ours])
    if not ours:
        raise UsageError("no problem of the store is selected, so there is nothing to compare")
    return ours, {
        row[name]: stored[row["id"]][at]
        for row in ours
        for at, name in enumerate(("question", "statement"))
        if row["id"] in stored
    }


def _embedded(
    ours: Sequence[Row],
    theirs: Sequence[Imported],
    known: Vectors,
    settings: Settings,
    on_step: OnStep,
) -> Vectors:
    texts = {*texts_of(map(_our_wording, ours)), *texts_of(row.problem for row in theirs)}
    lacking = sorted(texts - known.keys())
    new: Vectors = {}
    with closing(Workers(settings)) as workers:
        embedder = Embedder(settings, workers.each)
        for start in range(0, len(lacking), _BATCH):
            new |= embedder.embed(lacking[start : start + _BATCH])
            on_step(Step(len(new), len(lacking), "texts", "embedded"))
    return new


def _our_wording(row: Row) -> Wording:
    return Wording(row["id"], row["question"], row["statement"])


def _their_wording(row: Imported) -> Wording:
    name = row.own_id or row.source_id or f"row {row.position + 1}"
    return Wording(name, row.problem.original_question, row.problem.self_contained_problem)


def _matched(
    ours: Sequence[Row], theirs: Sequence[Imported], known: Vectors, most: int
) -> list[Compared]:
    own, others = list(map(_our_wording, ours)), list(map(_their_wording, theirs))
    problems = []
    for row, wording, scored in zip(ours, own, scores.ranked(own, others, known), strict=True):
        problem = Compared(wording.id, wording.statement, Status(row["status"]))
        for place, score in (pair for pair in scored[:most] if pair[1] >= scores.POSSIBLE):
            other, status = others[place], theirs[place].problem.status
            verdict = _verdict(wording, other, score, known)
            disagree = len({status, problem.status} - {Status.UNKNOWN}) > 1
            link = theirs[place].link
            problem.matches.append(
                Match(other.id, other.statement, status, link, score, verdict, disagree)
            )
        problem.matches.sort(key=lambda match: list(Verdict).index(match.verdict))
        problems.append(problem)
    return problems


def _verdict(ours: Wording, theirs: Wording, score: float, known: Vectors) -> Verdict:
    questions = float(known[ours.question] @ known[theirs.question])
    statements = float(known[ours.statement] @ known[theirs.statement])
    likeness = judge(ours, theirs, questions, statements, _SAME_COSINE)
    if likeness and likeness[0] is Likeness.SAME:
        return Verdict.SAME
    return Verdict.LIKELY if score >= scores.LIKELY else Verdict.POSSIBLE
