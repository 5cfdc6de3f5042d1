"""Fit a logistic model that is pulled towards given weights, as the gate is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def fit(
    table: np.ndarray,
    answers: np.ndarray,
    start: np.ndarray,
    pull: float,
    shares: np.ndarray | float = 1,
    bounds: Sequence[tuple[float | None, float | None]] | None = None,
) -> list[float]:
    """Return a weight for each column. `shares` say how much each row counts."""

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = table @ weights, weights - start
        losses = shares * (np.logaddexp(0, logits) - answers * logits)
        slope = table.T @ (shares * (expit(logits) - answers))
        return losses.sum() + pull * moved @ moved / 2, slope + pull * moved

    return [round(float(w), 3) for w in minimize(cost, start, jac=True, bounds=bounds).x]
