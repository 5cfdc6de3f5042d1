"""Turn text with LaTeX into HTML. Whatever the text says, it stays text or inert MathML."""

from __future__ import annotations

import difflib
import html
import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# "$x^2$", or a formula between any other delimiters
_MATH = re.compile(
    r"((?<!\\)\$\$.+?(?<!\\)\$\$|(?<!\\)\$.+?(?<!\\)\$|(?<!\\)\\\[.+?\\\]|(?<!\\)\\\(.+?\\\))", re.S
)
_ELEMENTS = re.compile(
    r"m(?:ath|row|i|n|o|text|space|frac|sqrt|root|style|padded|phantom|sub|sup|subsup|under|over"
    r"|underover|table|tr|td)"
)
_ATTRIBUTES = re.compile(
    r"display|displaystyle|scriptlevel|mathvariant|stretchy|fence|form|accent|accentunder|largeop"
    r"|movablelimits|linethickness|[lr]space|m(?:in|ax)size|width|columnalign"
)
# A keyword, or a length too small to cover anything: "0.5em"
_VALUE = re.compile(r"[a-z -]*|-?\d(?:\.\d+)?(?:em|ex|pt|px)?")
_SPACED_WORD = re.compile(r"\s*\S+\s*|\s+")  # " word "
_TAG = re.compile(r"\\tag\{([^{}]*)\}")  # "\tag{2.1}"
_LONGEST_FORMULA = 5000


def typeset(text: str | None) -> Markup:
    return Markup().join(map(_piece, _MATH.split(text or "")))


def formula_spans(text: str) -> list[tuple[int, int]]:
    return [formula.span() for formula in _MATH.finditer(text)]


def paragraphs(text: str, set_out: Callable[[str], Markup] = typeset) -> Markup:
    """Typeset a statement. Its last paragraph is the question, and is set apart."""
    parts = re.split(r"\n\s*\n", _MATH.sub(lambda formula: formula[0].replace("\n", " "), text))
    return Markup().join(Markup("<p>{}</p>").format(set_out(part)) for part in parts)


def differences(first: str, second: str) -> tuple[Markup, Markup]:
    """Typeset two texts, marking the words and formulas that only one of them has."""
    a, b = _units(first), _units(second)
    left: list[Markup] = []
    right: list[Markup] = []
    keys = [[re.sub(r"\s", "", unit) for unit in units] for units in (a, b)]
    for kind, i, j, k, m in difflib.SequenceMatcher(
        None, keys[0], keys[1], autojunk=False
    ).get_opcodes():
        for side, units in ((left, a[i:j]), (right, b[k:m])):
            set_out = Markup().join(map(_piece, units))
            side.append(
                Markup("<mark>{}</mark>").format(set_out) if units and kind != "equal" else set_out
            )
    return Markup().join(left), Markup().join(right)


def _units(text: str) -> list[str]:
    parts = _MATH.split(text)
    return [
        u
        for at, part in enumerate(parts)
        for u in ([part] if at % 2 else _SPACED_WORD.findall(part))
    ]


@lru_cache(maxsize=4096)
def _piece(piece: str) -> Markup:
    if not _MATH.fullmatch(piece):
        return escape(piece.replace(r"\$", "$"))
    is_display = piece.startswith(("$$", r"\["))
    width = 2 if is_display or piece[0] != "$" else 1
    formula = _TAG.sub(r"\\qquad\\text{(\1)}", piece[width:-width])
    formula = re.sub(r":\s?=", "≔", formula)  # else each sign gets a relation's spaces
    formula = re.sub(r"\{(aligned|gathered)\}", "{matrix}", formula)
    try:
        if len(formula) < _LONGEST_FORMULA:
            element = convert_to_element(formula, display="block" if is_display else "inline")
            return Markup(_inert(element))
    except Exception:  # the converter raises many unrelated types on bad input
        pass
    return Markup('<code class="untypeset">{}</code>').format(piece)


def _inert(element: Element) -> str:
    """Write only known elements and attributes: LaTeX can ask for links and styles."""
    name = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    text = html.unescape(element.text or "")
    name, text, given = _as_tex_sets_it(name, text, dict(element.attrib))
    if name == "msup" and len(element) == 2 and html.unescape(element[1].text or "x") in "′″‴":
        name = "mrow"  # the prime's glyph is already raised
    attributes = "".join(
        f' {key}="{value}"'
        for key, value in given.items()
        if _ATTRIBUTES.fullmatch(key) and _VALUE.fullmatch(value)
    )
    return f"<{name}{attributes}>{escape(text)}{''.join(map(_inert, element))}</{name}>"


def _as_tex_sets_it(name: str, text: str, given: dict[str, str]) -> tuple[str, str, dict[str, str]]:
    """Mend the shapes and spaces in which the converter's tokens differ from TeX's."""
    if name not in ("mi", "mo") or not text:
        return name, text, given
    if re.fullmatch("[Α-Ω]", text):
        return name, text, {"mathvariant": "normal"} | given
    if text in "⧵∖":  # \setminus, whose own signs text fonts lack
        return "mo", "\\", given | {"lspace": "0.22em", "rspace": "0.22em", "stretchy": "false"}
    if text in ("~", "±", "∓", ";", "≔"):
        return "mo", text.replace("~", "∼"), given
    is_function = given.keys() <= {"movablelimits"} and re.fullmatch("[a-z]{2,}", text)
    space = "0.15em" if text == ":" or is_function else "0" if text in "/|‖∂∞′" else None
    if text in "()[]{}|‖⟨⟩⌊⌋⌈⌉" and not given.keys() & {"fence", "minsize"}:
        given |= {"stretchy": "false"}
    return (
        ("mo", text, given | {"lspace": space, "rspace": space}) if space else (name, text, given)
    )
