"""Check generated HARDMath problems apart from the generator.

Only a row's text and its points are used. The formulas are read by math-verify's parser and not by
ours, and solved by mpmath or by another of SciPy's integrators.
"""

import re
from functools import cache

import mpmath as mp
import sympy
from latex2sympy2_extended import latex2sympy
from scipy.integrate import solve_ivp


@cache
def read(latex: str) -> sympy.Expr:
    plain = re.sub(r"\\left|\\right", "", latex)
    explicit = re.sub(r"(?<=[\d}]) (?=\(|\\frac)", r" \\cdot ", plain)  # or 2 \frac12 is 2.5
    found = latex2sympy(explicit, normalization_config=None)
    names = {s: sympy.I if s.name == "i" else sympy.Symbol(s.name) for s in found.free_symbols}
    return found.xreplace(names)


def function(latex: str, *names: str, module: str = "mpmath"):
    return sympy.lambdify([sympy.Symbol(name) for name in names], read(latex), module)


def summed(latex: str, epsilon: float) -> complex:
    """Evaluate a term at a time, since terms recur and the parser is slow."""
    terms = re.split(r" (?=[-+] )", latex)
    return sum(_term(term.lstrip("+- "))(epsilon) * (-1) ** term.startswith("-") for term in terms)


@cache
def _term(latex: str):
    return function(latex, "epsilon")


def display(row: dict) -> str:
    return re.search(r"\$\$(.*?)\.?\$\$", row["question"])[1]


def boxes(row: dict) -> list[str]:
    return re.findall(r"\\boxed\{(.*?)\}\$\$", row["solution"])


def scaled(polynomial: sympy.Expr) -> float:
    (high, first), (low, second), (_, last) = (
        (degree, abs(size)) for (degree,), size in sympy.Poly(polynomial).terms()
    )
    return first / last * mp.root(mp.mpf(last) / second, low) ** high


def symbolic(row: dict) -> list[tuple]:
    def fixed(latex: str) -> sympy.Expr:
        return read(re.sub(r"a_(\d)", lambda a: f"({(5, 7, 11)[int(a[1]) - 1]})", latex))

    return [(float(fixed(row["answer_val"])), scaled(fixed(display(row))))]


def numeric(row: dict) -> list[tuple]:
    return [(float(row["answer_val"]), scaled(read(display(row).split("=")[1])))]


def roots(row: dict) -> list[tuple]:
    polynomial, pairs = read(display(row).split("=")[1]), []
    assert boxes(row)[-1] == row["answer_val"]
    for regime, box in zip(("large", "small"), boxes(row), strict=True):
        at = row[f"{regime}_eval_point"]
        sizes = sympy.Poly(polynomial.subs("epsilon", at)).all_coeffs()
        true = mp.polyroots([float(size) for size in sizes], maxsteps=200, extraprec=30)
        given = [summed(root, at) for root in box[len(r"\left[") : -len(r"\right]")].split(", ")]
        nearest = [min(true, key=lambda z: abs(z - root)) for root in given]
        assert len(set(nearest)) == len(given) == len(true)
        pairs += zip(given, nearest, strict=True)
    return pairs


def ode(row: dict) -> list[tuple]:
    side = display(row).split("=")[1].replace("y''", "w").replace("(y')", "v").replace("y'", "v")
    third = function(side, "x", "y", "v", "w", module="math")
    start = [float(given) for given in re.findall(r"\(0\) = (\d+)", row["question"])]
    points = row["small_eval_point"], row["large_eval_point"]
    solved = solve_ivp(
        lambda x, y: [*y[1:], third(x, *y)], (0, points[1]), start, "LSODA", points, rtol=1e-10,
        atol=1e-12,
    )  # fmt: skip
    formulas = (part.split("=")[1] for part in row["answer_val"].split(", "))
    given = [function(formula, "x")(at) for formula, at in zip(formulas, points, strict=True)]
    return list(zip(given, solved.y[0], strict=True))


def integral(row: dict) -> list[tuple]:
    end, below = re.search(r"\^\{(\d+)\} \\frac\{dx\}\{(.*)\}", display(row)).groups()
    divisor, pairs = function(below, "epsilon", "x"), []
    cuts = [0, *(int(end) / mp.mpf(2) ** n for n in range(11, -1, -1))]
    formulas = row["answer_val"].split(", ")
    for regime, formula in zip(("small", "large", "very_large"), formulas, strict=True):
        at = mp.mpf(row[f"{regime}_eval_point"])
        true = mp.quad(lambda x, at=at: at / divisor(at, x), cuts, maxdegree=3) / at
        pairs.append((function(formula, "epsilon")(at), true))
    return pairs


def laplace(row: dict) -> list[tuple]:
    form = r"_\{(.*?)\}\^\{(.*?)\} \\left\((.*?)\\right\) e\^\{(-?)x \\left\((.*)\\right\)\}"
    start, end, weight, minus, exponent = re.search(form, display(row)).groups()
    g, f, x = function(weight, "t"), function(exponent, "t"), row["large_eval_point"]
    given, rate = function(row["answer_val"], "x")(mp.mpf(x)), -x if minus else x
    cuts = mp.linspace(float(start), float(end), 9)
    return [(1, mp.quad(lambda t: g(t) * mp.exp(rate * f(t)) / given, cuts, maxdegree=4))]


CHECKS = {
    "nondimensionalization_symbolic": symbolic,
    "nondimensionalization_numeric": numeric,
    "polynomial_roots": roots,
    "polynomial_roots_corrections": roots,
    "ODE": ode,
    "integral": integral,
    "laplace": laplace,
}


def error(row: dict) -> float:
    """Return the largest relative error, over all regimes."""
    return max(float(abs(given - true) / abs(true)) for given, true in CHECKS[row["family"]](row))
