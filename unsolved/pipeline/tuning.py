"""Refit the gate to a store's decisions, and keep it only if it is better on papers held out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unsolved.agents.builtin.learned.logistic import fit
from unsolved.agents.gate import shipped_calibration
from unsolved.records import Calibration, UsageError
from unsolved.settings import Settings
from unsolved.store.db.connection import transaction
from unsolved.store.problems import calibrations
from unsolved.store.problems.calibrations import Judged
from unsolved.text.words import counted

_FEWEST = 10  # of each: usable records, others, and papers
_FOLDS = 5
_PULL = 2.0  # of each weight towards the shipped one


@dataclass(frozen=True)
class Tuning:
    decisions: int
    papers: int
    loss_before: float  # mean log loss on papers held out; less is better
    loss_after: float
    is_kept: bool


def tune(settings: Settings) -> Tuning:
    shipped = shipped_calibration()
    with transaction(settings) as connection:
        judged = calibrations.judged(connection)
    works, usable = sorted({j.work_id for j in judged}), sum(j.is_usable for j in judged)
    if min(usable, len(judged) - usable, len(works)) < _FEWEST:
        raise UsageError(
            f"tuning needs decisions on built-in records of {_FEWEST} papers, with {_FEWEST}"
            f" accepted as they were and {_FEWEST} rejected or edited; the store has"
            f" {counted(len(works), 'paper')}, with {usable} and {len(judged) - usable}"
        )
    fold_of = {work: at % _FOLDS for at, work in enumerate(works)}
    gates = [
        _refitted(shipped, [j for j in judged if fold_of[j.work_id] != fold])
        for fold in range(_FOLDS)
    ]
    # An earlier tuning saw these decisions, so the shipped gate is the one to beat.
    before = float(np.mean([_loss(shipped, j) for j in judged]))
    after = float(np.mean([_loss(gates[fold_of[j.work_id]], j) for j in judged]))
    if after < before:
        with transaction(settings) as connection:
            calibrations.keep(connection, _refitted(shipped, judged))
    return Tuning(len(judged), len(works), round(before, 4), round(after, 4), after < before)


def reset(settings: Settings) -> None:
    with transaction(settings) as connection:
        calibrations.keep(connection, None)


def _refitted(start: Calibration, judged: Sequence[Judged]) -> Calibration:
    table = np.array([[1, *(j.measures.get(name, 0) for name in start.weights)] for j in judged])
    answers = np.array([j.is_usable for j in judged], dtype=float)
    first = np.array([start.bias, *start.weights.values()])
    bias, *weights = fit(table, answers, first, _PULL)
    return replace(start, bias=bias, weights=dict(zip(start.weights, weights, strict=True)))


def _loss(gate: Calibration, judged: Judged) -> float:
    chance = gate.chance(judged.measures)
    return -math.log(max(chance if judged.is_usable else 1 - chance, 0.001))
