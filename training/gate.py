"""Fit the gate to verdicts, and set its threshold on authors whom it has not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import beta

from training.invented import plain_verdicts
from training.trials import Trial, Verdict
from unsolved.agents.builtin.learned.logistic import fit
from unsolved.records import Calibration

USABLE_SHARE = 0.85  # of the accepted records that is wanted,
SURENESS = 0.8  # with this confidence;
LEAST_ACCEPTED = 0.24  # but this share of the labelled problems is accepted in any case
_LABEL_WEIGHT = 0.3  # of a verdict that is worked out from labels, which are stricter than a reader
_PENALTY = 0.5
_HARD = ("is_doubted", "is_garbled", "has_gap", "is_unclear")
# Every other measure is of a risk, and may only lower the chance.
_EITHER_WAY = ("has_lead", "has_context", "formulas", "is_listed", "is_plain", "is_prose")


def calibrated(trials: Sequence[Trial]) -> Calibration:
    judged = held_out(trials)
    threshold = min(_for_trust(judged), _for_volume(judged))
    return replace(_fitted(trials), threshold=threshold)


def held_out(trials: Sequence[Trial]) -> list[tuple[float, Verdict]]:
    """Score the research papers' verdicts, the likeliest first. One with a hard doubt gets 0."""
    judged = []
    for fold in sorted({trial.source.fold for trial in trials}):
        gate = _fitted([trial for trial in trials if trial.source.fold != fold])
        papers = (t for t in trials if t.source.fold == fold and t.source.part != "docs")
        judged += [
            (0 if any(v.measures[name] for name in _HARD) else gate.chance(v.measures), v)
            for trial in papers
            for v in trial.verdicts
        ]
    return sorted(judged, key=lambda pair: -pair[0])


def _for_trust(judged: list[tuple[float, Verdict]]) -> float:
    """Return the lowest threshold at which the Clopper-Pearson bound on the usable share is met."""
    audited = [(chance, verdict) for chance, verdict in judged if verdict.is_audited]
    usable = np.cumsum([verdict.is_usable for _, verdict in audited])
    bounds = beta.ppf(1 - SURENESS, usable, np.arange(1, len(audited) + 1) - usable + 1)
    passing = (c for (c, _), bound in zip(audited, bounds, strict=True) if bound >= USABLE_SHARE)
    return min(passing, default=1)


def _for_volume(judged: list[tuple[float, Verdict]]) -> float:
    chances = [chance for chance, verdict in judged if verdict.is_required]
    return chances[int(LEAST_ACCEPTED * len(chances))]


def _fitted(trials: Sequence[Trial]) -> Calibration:
    verdicts = [verdict for trial in trials for verdict in trial.verdicts] + plain_verdicts()
    names = sorted(verdicts[0].measures)
    table = np.array([[1, not v.is_audited, *map(v.measures.get, names)] for v in verdicts], float)
    answers = np.array([verdict.is_usable for verdict in verdicts], float)
    shares = np.array([1 if verdict.is_audited else _LABEL_WEIGHT for verdict in verdicts])
    bounds = [(None, None if name in ("", *_EITHER_WAY) else 0) for name in ("", "", *names)]
    bias, _, *weights = fit(table, answers, np.zeros(table.shape[1]), _PENALTY, shares, bounds)
    return Calibration(bias, dict(zip(names, weights, strict=True)), 1)
