"""Match a subject: an area, field or tag of ours, an arXiv category, or an MSC code."""

from __future__ import annotations

import re

_CATEGORY = re.compile(r"(?:math|cs|stat|nlin|physics|econ|eess|q-\w+|\w+-\w\w+)\.[a-z-]+")
_ARCHIVE = re.compile(r"(?:math|quant|astro|hep|nucl)-(?:ph|th|ex|lat)|gr-qc|cond-mat")
_MSC = re.compile(
    r"(?:msc:? ?)?(\d\d(?:[a-z-](?:\d\d?)?)??)(?:-?x{2,3})?"
)  # "05", "05Cxx", "05C35"

# The field or tags that stand for a code, in a paper that has no code of its kind.
STAND_INS = {
    "math.co 05": ["Combinatorics"],
    "05a 05e": ["enumerative and algebraic combinatorics"],
    "05b": ["designs, codes and discrete geometry"],
    "05c": ["graph theory"],
    "05d": ["extremal combinatorics"],
    "math.nt 11": ["Number Theory"],
    "11a 11b 11p": ["additive and elementary number theory"],
    "11l 11m 11n": ["analytic number theory"],
    "11r 11s": ["algebraic number theory"],
    "math.lo 03": ["Logic and Foundations"],
    "03c": ["model theory"],
    "03d 03f": ["computability and proof theory"],
    "03e": ["set theory"],
    "06 08": ["universal algebra and lattices"],
    "math.ac math.ra 13 16": ["rings and modules"],
    "math.ag 14": ["Algebraic Geometry"],
    "15": ["linear algebra"],
    "math.rt 17b 20c": ["representation theory"],
    "math.ct 18": ["category theory"],
    "math.gr 20": ["group theory"],
    "math.ca": ["real analysis and measure", "harmonic analysis"],
    "26 28": ["real analysis and measure"],
    "math.cv 30 32": ["complex analysis"],
    "math.ap 35": ["partial differential equations"],
    "math.ds 37": ["dynamical systems", "symbolic dynamics"],
    "37b": ["symbolic dynamics"],
    "42 43": ["harmonic analysis"],
    "math.fa 46 47": ["functional analysis"],
    "math.oa 46l": ["operator algebras"],
    "math.oc 49 90 93": ["optimization and control"],
    "math.mg 52": ["convex and metric geometry"],
    "math.dg 53": ["differential geometry"],
    "math.gn 54": ["general topology"],
    "math.at 55": ["algebraic topology"],
    "math.gt 57": ["geometric topology"],
    "math.pr 60": ["Probability"],
    "math.st stat.th 62": ["statistics"],
    "cs.lg stat.ml 68t": ["machine learning"],
    "math.na cs.na 65": ["numerical analysis"],
    "68": ["Theoretical Computer Science"],
    "cs.ds 68w": ["algorithms"],
    "cs.cc 68q": ["computational complexity"],
    "cs.fl": ["automata and languages"],
    "math-ph math.mp": ["Mathematical Physics"],
    "quant-ph 81": ["quantum theory"],
    "cond-mat.stat-mech 82": ["statistical mechanics"],
    "hep-th gr-qc 83": ["field theory and relativity"],
}
_BY_CODE = {code: topics for codes, topics in STAND_INS.items() for code in codes.split()}


def condition(subject: str, name: str) -> tuple[str, dict[str, object]]:
    """`name` is that of its parameter."""
    subject = subject.strip().lower()
    if msc := _MSC.fullmatch(subject):
        column, subject = "msc", msc[1]
    elif _CATEGORY.fullmatch(subject) or _ARCHIVE.fullmatch(subject):
        column = "categories"
    else:
        return f"contains(lower(concat_ws(' / ', area, field, tag)), ${name})", {name: subject}
    test = "starts_with({0}, {1})" if msc else "starts_with({0} || '.', {1} || '.')"
    found = f"""if(len({column}) > 0,
        len(list_filter({column}, lambda code: {test.format("lower(code)", f"${name}")})) > 0,
        list_has_any([field, tag], ${name}_topics::VARCHAR[]))"""
    return found, {name: subject, f"{name}_topics": _BY_CODE.get(subject, [])}
