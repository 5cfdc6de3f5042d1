"""The functions and constants that a formula may use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mpmath as mp

Function = Callable[..., Any]

CONSTANTS = {
    "pi": mp.pi,
    "e": mp.e,
    "i": mp.j,
    "infty": mp.inf,
    "gamma": mp.euler,
    "G": mp.catalan,
    "Catalan": mp.catalan,
    "phi": mp.phi,
}

_CIRCULAR = [name + h for name in ("sin", "cos", "tan", "cot", "sec", "csc") for h in ("", "h")]

# These may go without brackets, as in \sin x.
ELEMENTARY: dict[str, Function] = {
    **{name: getattr(mp, name) for name in _CIRCULAR},
    **{a + name: getattr(mp, f"a{name}") for name in _CIRCULAR for a in ("a", "ar", "arc")},
    "ln": mp.ln,
    "log": mp.log,
    "exp": mp.exp,
}


def _elliptic_d(k: Any) -> Any:
    return mp.elliprd(0, 1 - k**2, 1) / 3


def _legendre(integral: Function) -> Function:
    """Take the modulus, as tables of integrals do. mpmath takes its square."""
    return lambda *given: integral(*given[:-1], given[-1] ** 2)


# These need brackets.
SPECIAL: dict[str, Function] = {
    "Gamma": mp.gamma,
    "zeta": mp.zeta,
    "psi": mp.digamma,
    "eta": mp.altzeta,
    "beta": lambda s: mp.dirichlet(s, [0, 1, 0, -1]),
    "B": mp.beta,
    "K": _legendre(mp.ellipk),
    "E": _legendre(mp.ellipe),
    "F": _legendre(mp.ellipf),
    "D": _elliptic_d,
    "W": mp.lambertw,
    "Phi": mp.lerchphi,
    **{name: getattr(mp, name) for name in ("erf", "erfc", "erfi", "floor", "ceil")},
    **{name: getattr(mp, name) for name in ("ci", "li", "shi", "chi")},
    **{name: getattr(mp, name.lower()) for name in ("Si", "Ci", "Shi", "Chi", "Ei", "Re", "Im")},
    "abs": mp.fabs,
    "min": min,
    "max": max,
}

# These have an order as their subscript, which is their first argument.
ORDERED: dict[str, Function] = {
    "J": mp.besselj,
    "Y": mp.bessely,
    "I": mp.besseli,
    "K": mp.besselk,
    "H": mp.struveh,
    "L": mp.struvel,
    "T": mp.chebyt,
    "P": mp.legendre,
    "E": mp.expint,
    "Li": mp.polylog,
    "Ti": lambda order, x: mp.im(mp.polylog(order, mp.j * x)),
    "Cl": lambda order, x: (mp.clcos if order % 2 else mp.clsin)(order, x),
    "psi": mp.psi,
    "log": lambda base, x: mp.log(x, base),
}

FUNCTIONS: dict[str, Function] = {
    **ELEMENTARY,
    **SPECIAL,
    **{f"{name}_": function for name, function in ORDERED.items()},
    "sqrt": mp.sqrt,
    "binom": mp.binomial,
    "factorial": mp.factorial,
    "factorial2": mp.fac2,
    "hyper": mp.hyper,
}
