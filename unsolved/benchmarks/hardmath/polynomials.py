"""Problems on polynomials of three terms: scaling them, and their roots by dominant balance."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

import numpy as np
from scipy.optimize import brentq

from unsolved.benchmarks.hardmath.problems import Family, Problem, Regime, Term, power, summed

_EPSILON = r"\epsilon"
_SMALL, _LARGE = 0.01, 100


def _degrees(chance: Random, highest: int) -> tuple[int, int]:
    low, high = sorted(chance.sample(range(1, highest + 1), 2))
    return high, low


def _measured_epsilon(first: float, second: float, last: float, high: int, low: int) -> list[float]:
    """Find the scale at which the last two terms are as large, and weigh the first term there."""
    scale = brentq(lambda x: abs(second) * x**low - abs(last), 0, 100, xtol=1e-14)
    return [abs(first * scale**high / last)]


def symbolic(chance: Random) -> Problem:
    high, low = _degrees(chance, 25)
    ratio = r"\left(\frac{a_3}{a_2}\right)"
    answer = rf"\frac{{a_1}}{{a_3}} {power(ratio, Fraction(high, low))}"
    question = (
        rf"Let $a_1, a_2, a_3 > 0$. Rescale $$a_1 x^{{{high}}} + a_2 {power('x', low)} + a_3$$ so"
        rf" that it takes the dimensionless form $\epsilon y^{{{high}}} + {power('y', low)} + 1$,"
        r" and give $\epsilon$ in terms of $a_1$, $a_2$ and $a_3$."
    )
    solution = (
        rf"Put $x = \lambda y$ and divide by $a_3$. The middle term becomes $\frac{{a_2}}{{a_3}}"
        rf" \lambda^{{{low}}} {power('y', low)}$, whose coefficient is 1 when $\lambda ="
        rf" {power(ratio, Fraction(1, low))}$. The first term's coefficient is then"
        rf" $\frac{{a_1}}{{a_3}} \lambda^{{{high}}}$, so $$\boxed{{\epsilon = {answer}}}$$"
    )
    fixed = {"a_1": 2.0, "a_2": 3.0}

    def measured(last: float) -> list[float]:
        return _measured_epsilon(fixed["a_1"], fixed["a_2"], last, high, low)

    regime = Regime("small", answer, "a_3", 1.5, measured, np.linspace(1, 5, 20).tolist(), fixed)
    return Problem(Family.SYMBOLIC, question, solution, answer, [regime])


def numeric(chance: Random) -> Problem:
    high, low = _degrees(chance, 10)
    first, second, last = (chance.choice((-1, 1)) * chance.randint(1, 10) for _ in range(3))
    scale = abs(last / second) ** (1 / low)
    answer = f"{abs(first / last) * scale**high:.2f}"
    polynomial = summed([(first, power("x", high)), (second, power("x", low)), (last, "")])
    sign = 1 if first > 0 else -1
    rest = [(sign * second / abs(second), power("y", low)), (sign * last / abs(last), "")]
    scaled = summed([(1, f"{_EPSILON} y^{{{high}}}"), *rest])
    question = (
        rf"Rescale $$P(x) = {polynomial}$$ so that it takes the dimensionless form $\epsilon"
        rf" y^{{{high}}} \pm {power('y', low)} \pm 1$ with $\epsilon > 0$, and find $\epsilon$ to"
        " two decimals."
    )
    solution = (
        rf"Put $x = \lambda y$. The last two terms are as large when ${abs(second)}"
        rf" \lambda^{{{low}}} = {abs(last)}$, that is $\lambda = {scale:.6g}$. Dividing by"
        rf" ${sign * abs(last)}$ gives ${scaled}$, with"
        rf" $\epsilon = \frac{{{abs(first)}}}{{{abs(last)}}} \lambda^{{{high}}}$. So"
        rf" $$\boxed{{\epsilon \approx {answer}}}$$"
    )
    regime = Regime(
        "small", answer, "", 0, lambda _: _measured_epsilon(first, second, last, high, low)
    )
    return Problem(Family.NUMERIC, question, solution, answer, [regime])


# A term of the polynomial: its sign, its power of epsilon and its degree.
_Monomial = tuple[int, int, int]


def _shown(terms: Sequence[_Monomial]) -> str:
    return summed((sign, f"{power(_EPSILON, e)} {power('x', n)}".strip()) for sign, e, n in terms)


def _term(size: Fraction, turn: Fraction, exponent: Fraction) -> Term:
    """Write size * exp(i pi turn) * epsilon^exponent."""
    half_turns, rest = divmod(turn, 1)
    angle = summed([(rest.numerator, r"\pi i")])
    phase = "" if not rest else "i" if rest * 2 == 1 else f"e^{{{angle}/{rest.denominator}}}"
    return size * (-1) ** (half_turns % 2), f"{phase} {power(_EPSILON, exponent)}".strip()


def _balance(
    upper: _Monomial, lower: _Monomial, left: _Monomial, order: int
) -> tuple[list[str], str]:
    """Return the roots at which two terms cancel, corrected for the third, and their working."""
    (a, a_power, p), (b, b_power, q), (c, c_power, r) = upper, lower, left
    count, exponent = p - q, Fraction(b_power - a_power, p - q)
    # With x = x0 (1 + d), and h the third term over the second at x0, d = h / count + ...
    factors = [Fraction(1), Fraction(1, count), Fraction(2 * r - p - q + 1, 2 * count**2)]
    small = c_power - b_power + (r - q) * exponent
    roots = [
        summed(
            _term(factor * (b * c) ** n, turn * (1 + n * (r - q)), exponent + n * small)
            for n, factor in enumerate(factors[: order + 1])
        )
        for turn in (Fraction(2 * k + (a == b), count) for k in range(count))
    ]
    regime = "small" if small > 0 else "large"
    text = (
        f"Balancing ${_shown([upper, lower])} = 0$ gives ${power('x', count)} ="
        f" {summed([(-a * b, power(_EPSILON, b_power - a_power))])}$. There the term"
        f" ${_shown([left])}$ is smaller by a factor ${power(_EPSILON, small)}$, so this holds for"
        rf" {regime} $\epsilon$, and gives {count} of the roots."
    )
    if order:
        series = summed(zip(factors[1 : order + 1], ("h", "h^2"), strict=False))
        text += (
            rf" To correct such a root $x_0$, put $x = x_0 (1 + \delta)$ and let $h$ be"
            rf" ${_shown([left])}$ divided by ${_shown([lower])}$, at $x_0$. The equation becomes"
            rf" $(1 + \delta)^{{{p}}} - (1 + \delta)^{{{q}}} = h (1 + \delta)^{{{r}}}$, and"
            rf" expanding it gives $\delta \approx {series}$."
        )
    return roots, text


def roots(chance: Random, order: int = 0) -> Problem:
    high, low = _degrees(chance, 10)
    first, middle, last = (
        (1, 1, high),
        (chance.choice((-1, 1)), 0, low),
        (chance.choice((-1, 1)), 0, 0),
    )
    far, far_text = _balance(first, middle, last, order)
    near, near_text = _balance(middle, last, first, order)
    outer, outer_text = _balance(first, last, middle, order)
    small, large = (rf"\left[{', '.join(found)}\right]" for found in (far + near, outer))
    wanted = (
        "The leading term of each is enough.",
        "Give each as its leading term and its first correction.",
        "Give each as its leading term and its corrections up to the second order.",
    )[order]
    question = (
        rf"Approximate all the roots of $$P(x) = {_shown([first, middle, last])}$$ for small and"
        rf" for large $\epsilon > 0$. {wanted}"
    )
    closing = (
        rf"For large $\epsilon$ the roots are $$\boxed{{{large}}}$$ and for small $\epsilon$ they"
        rf" are $$\boxed{{{small}}}$$"
    )
    opening = "At a root, two of the three terms nearly cancel."
    solution = "\n\n".join([opening, far_text, near_text, outer_text, closing])

    def computed(epsilon: float) -> list[complex]:
        coefficients = np.zeros(high + 1)
        coefficients[[0, high - low, high]] = epsilon, middle[0], last[0]
        return [complex(root) for root in np.roots(coefficients)]

    regimes = [
        Regime("small", small, "epsilon", _SMALL, computed),
        Regime("large", large, "epsilon", _LARGE, computed),
    ]
    return Problem(
        Family.CORRECTIONS if order else Family.ROOTS, question, solution, small, regimes
    )


def corrections(chance: Random) -> Problem:
    return roots(chance, chance.randint(1, 2))
