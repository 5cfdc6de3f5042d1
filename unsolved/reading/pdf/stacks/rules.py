"""Fold what a rule or a horizontal brace spans: fractions, roots, bars and labels."""

from __future__ import annotations

from unsolved.reading.pdf.atoms import AXIS, RULE, Atom
from unsolved.reading.pdf.glyph_names import (
    OVER_BRACE,
    UNDER_BRACE,
)
from unsolved.reading.pdf.stacks.limits import fold_rows
from unsolved.reading.pdf.stacks.runs import SCRIPT, centred, combined, largest, run_from, spans
from unsolved.text.symbols import (
    FUNCTION,
)


def fold_rules(atoms: list[Atom], body: float) -> list[Atom]:
    atoms = _fold_braces(atoms, body)
    for rule in sorted((a for a in atoms if a.font is RULE), key=lambda a: a.x1 - a.x0):
        if rule in atoms:
            _fold_rule(atoms, atoms.index(rule), body)
    return fold_rows(atoms)


def _fold_braces(atoms: list[Atom], body: float) -> list[Atom]:
    """Fold what a horizontal brace spans, with its label. Both kinds are drawn from the top."""
    tips = [atom for atom in atoms if atom.text and atom.text in UNDER_BRACE]
    for four in zip(*[iter(tips)] * 4, strict=False):
        shape, first, last = "".join(tip.text for tip in four), four[0], four[-1]
        if shape not in (UNDER_BRACE, OVER_BRACE) or first not in atoms or last not in atoms:
            continue
        start, end, is_under = atoms.index(first), atoms.index(last) + 1, shape == UNDER_BRACE
        up, down = (start - 1, -1), (end, 1)
        side = 1 if is_under else -1

        def is_spanned(a: Atom, first: Atom = first, last: Atom = last, side: int = side) -> bool:
            is_level = 0 < side * (first.y - a.y) < 3 * body
            return is_level and a.x0 > first.x0 - 1.2 and a.x1 < last.x1 + 1.2

        def is_label(a: Atom, first: Atom = first, side: int = side) -> bool:
            return a.size < SCRIPT * body and 0 < side * (a.y - first.y) < 1.8 * body

        spanned = run_from(atoms, *(up if is_under else down), is_spanned)
        label = run_from(atoms, *(down if is_under else up), is_label)
        whole = combined("", [], four, first)
        if not spans(whole, spanned, body) or (label and not centred(label, whole, 0.5 * body)):
            continue  # its tips stay, and show as lost
        name, script = ("underbrace", "_{%s}") if is_under else ("overbrace", "^{%s}")
        parts = [fold_rules(list(part), body) for part in (spanned, label) if part]
        template = rf"\{name}{{%s}}" + (script if label else "")
        above, below = (spanned, label) if is_under else (label, spanned)
        built = combined(template, parts, [*spanned, *four], largest(parts[0]))
        atoms[start - len(above) : end + len(below)] = [built]
    return atoms


def _fold_rule(atoms: list[Atom], index: int, body: float) -> None:
    rule = atoms[index]

    def within(atom: Atom) -> bool:
        return atom.font is not RULE and atom.x0 > rule.x0 - 1.2 and atom.x1 < rule.x1 + 1.2

    above = run_from(atoms, index - 1, -1, lambda a: within(a) and 0 < rule.y - a.y < 3 * body)
    below = run_from(atoms, index + 1, 1, lambda a: within(a) and 0 < a.y - rule.y < 3 * body)
    before = atoms[index - 1] if index else rule
    if below and before.text == "√" and abs(before.x1 - rule.x0) < 2:
        _fold_root(atoms, index - 1, below)
    elif _is_fraction(rule, above, below, body):
        part = max(largest(above).size, largest(below).size)
        # An inline fraction sets its parts one size down; a displayed one does not.
        size = min(part / 0.7, max(body, part))
        parts = [fold_rows(above), fold_rows(below)]
        fraction = combined(r"\frac{%s}{%s}", parts, [*above, rule, *below], rule)
        fraction.size, fraction.y = size, rule.y + AXIS * size
        atoms[index - len(above) : index + 1 + len(below)] = [fraction]
    elif spans(rule, below, body) and min(a.top for a in below) - rule.y < 0.45 * body:
        over = combined(r"\overline{%s}", [fold_rows(below)], [rule, *below], largest(below))
        atoms[index : index + 1 + len(below)] = [over]
    elif spans(rule, above, body) and rule.y - max(a.bottom for a in above) < 0.4 * body:
        if all(a.font.math or len(a.text) == 1 or FUNCTION.fullmatch(a.text) for a in above):
            under = combined(r"\underline{%s}", [above], [*above, rule], largest(above))
            atoms[index - len(above) : index + 1] = [under]
        else:
            del atoms[index]


def _is_fraction(rule: Atom, above: list[Atom], below: list[Atom], body: float) -> bool:
    if not (above and below and (spans(rule, above, body) or spans(rule, below, body))):
        return False
    centres = [(min(a.x0 for a in part) + max(a.x1 for a in part)) / 2 for part in (above, below)]
    clearance = max(rule.y - max(a.bottom for a in above), min(a.top for a in below) - rule.y)
    return clearance < 0.8 * body and all(abs(x - rule.middle) < 0.4 * body for x in centres)


def _fold_root(atoms: list[Atom], index: int, radicand: list[Atom]) -> None:
    sign = atoms[index]
    degree = run_from(
        atoms,
        index - 1,
        -1,
        lambda a: a.size < 0.65 * sign.size and a.x1 > sign.x0 + 1 and sign.top < a.y < sign.bottom,
    )
    whole = atoms[index - len(degree) : index + 2 + len(radicand)]
    parts = [degree, fold_rows(radicand)] if degree else [fold_rows(radicand)]
    template = r"\sqrt[%s]{%s}" if degree else r"\sqrt{%s}"
    root = combined(template, parts, whole, largest(radicand))
    atoms[index - len(degree) : index + 2 + len(radicand)] = [root]
