"""Evaluate a formula with mpmath. Some take very long, so call these under a time limit."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import mpmath as mp

from unsolved.benchmarks.maths.formula import Formula, FormulaError
from unsolved.benchmarks.maths.functions import CONSTANTS, FUNCTIONS, Function

Number = Any  # mpmath's, real or complex
Point = Mapping[str, Number]

_ARITHMETIC: dict[str, Function] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "list": lambda *parts: list(parts),
}
_FAULTS = ArithmeticError, ValueError, TypeError, IndexError, RecursionError, mp.libmp.NoConvergence


def variables(formula: Formula) -> set[str]:
    indices = {node.name for node in formula.walk() if node.kind in ("sum", "prod")}
    named = {node.name for node in formula.walk() if node.kind == "symbol"}
    return named - indices - CONSTANTS.keys()


def value(formula: Formula, at: Point | None = None, real_roots: bool = True) -> Number:
    """With `real_roots`, an odd root of a negative number is negative, and else it is complex."""
    point = {name: mp.mpmathify(given) for name, given in (at or {}).items()}
    try:
        return _value(formula, point, real_roots)
    except (*_FAULTS, NotImplementedError) as error:
        raise FormulaError(f"it has no value ({error or type(error).__name__})") from error


def _value(node: Formula, at: Point, real_roots: bool) -> Number:
    if node.kind == "number":
        return mp.mpf(node.name)
    if node.kind == "symbol":
        if node.name not in at and node.name not in CONSTANTS:
            raise ValueError(f"{node.name} is not a constant")
        return +(at if node.name in at else CONSTANTS)[node.name]
    if node.kind in ("sum", "prod"):
        lower, upper = (_value(part, at, real_roots) for part in node.parts[:2])
        over = mp.nsum if node.kind == "sum" else mp.nprod
        return over(
            lambda n: _value(node.parts[2], {**at, node.name: n}, real_roots), [lower, upper]
        )
    parts = [_value(part, at, real_roots) for part in node.parts]
    if node.kind == "^":
        return _real_power(*parts) if real_roots else mp.power(*parts)
    return (FUNCTIONS[node.name] if node.kind == "call" else _ARITHMETIC[node.kind])(*parts)


def _real_power(base: Number, exponent: Number) -> Number:
    if not (mp.im(base) or mp.im(exponent)) and mp.re(base) < 0 and abs(exponent) < 1000:
        ratio = Fraction(float(mp.re(exponent))).limit_denominator(99)
        if ratio.denominator % 2 and abs(float(ratio) - exponent) < 1e-12:
            return mp.power(-base, exponent) * (-1 if ratio.numerator % 2 else 1)
    return mp.power(base, exponent)
