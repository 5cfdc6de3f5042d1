"""Spell Unicode mathematics in LaTeX, using only the commands of amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

UNKNOWN = "\ufffd"


def table(pairs: str) -> dict[str, str]:
    """Read whitespace-separated keys and values."""
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK = table(r"""
    α \alpha β \beta γ \gamma δ \delta ϵ \epsilon ε \varepsilon ζ \zeta η \eta θ \theta
    ϑ \vartheta ι \iota κ \kappa ϰ \varkappa λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ϖ \varpi
    ρ \rho ϱ \varrho σ \sigma ς \varsigma τ \tau υ \upsilon ϕ \phi φ \varphi χ \chi ψ \psi ω \omega
    Γ \Gamma Δ \Delta ∆ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Υ \Upsilon ϒ \Upsilon
    Φ \Phi Ψ \Psi Ω \Omega
""") | {"\u2126": r"\Omega"}
RELATIONS = table(r"""
    = = < < > > ≤ \leq ≥ \geq ⩽ \leqslant ⩾ \geqslant ≦ \leqq ≧ \geqq ≠ \neq ≡ \equiv ∼ \sim
    ≃ \simeq ≈ \approx ≅ \cong ≍ \asymp ∝ \propto ≪ \ll ≫ \gg ⋘ \lll ⋙ \ggg ≺ \prec ≻ \succ
    ⪯ \preceq ⪰ \succeq ≼ \preccurlyeq ≽ \succcurlyeq ≲ \lesssim ≳ \gtrsim ⪅ \lessapprox
    ⪆ \gtrapprox ≾ \precsim ≿ \succsim ≶ \lessgtr ⋖ \lessdot ⋗ \gtrdot ⊂ \subset ⊃ \supset
    ⊆ \subseteq ⊇ \supseteq ⊊ \subsetneq ⊋ \supsetneq ⫅ \subseteqq ⫋ \subsetneqq ⋐ \Subset
    ⊏ \sqsubset ⊐ \sqsupset ⊑ \sqsubseteq ⊒ \sqsupseteq ∈ \in ∋ \ni ∉ \notin ⊢ \vdash ⊣ \dashv
    ⊨ \models ⊧ \models ⊩ \Vdash ⊥ \perp ⟂ \perp ∣ \mid ∤ \nmid ∥ \parallel ≜ \triangleq ≐ \doteq
    ≔ := ⊲ \vartriangleleft ⊳ \vartriangleright ⊴ \trianglelefteq ⊵ \trianglerighteq
    ≰ \nleq ≱ \ngeq ≮ \nless ≯ \ngtr ⊈ \nsubseteq ⊉ \nsupseteq ≁ \nsim ≇ \ncong ⊀ \nprec
    ⋠ \npreceq ⊬ \nvdash ⊭ \nvDash ⪇ \lneq ⪈ \gneq ⌣ \smile ⌢ \frown ⋔ \pitchfork
    → \to ← \leftarrow ↔ \leftrightarrow ⇒ \Rightarrow ⇐ \Leftarrow ⇔ \Leftrightarrow
    ⟶ \longrightarrow ⟵ \longleftarrow ⟷ \longleftrightarrow ⟹ \Longrightarrow ⟸ \Longleftarrow
    ⟺ \Longleftrightarrow ↦ \mapsto ⟼ \longmapsto ↪ \hookrightarrow ↩ \hookleftarrow
    ↠ \twoheadrightarrow ↞ \twoheadleftarrow ↣ \rightarrowtail ⇝ \rightsquigarrow
    ⇉ \rightrightarrows ⇄ \rightleftarrows ⇀ \rightharpoonup ↼ \leftharpoonup ⇁ \rightharpoondown
    ↽ \leftharpoondown ↾ \upharpoonright ↑ \uparrow ↓ \downarrow ↕ \updownarrow ⇑ \Uparrow
    ⇓ \Downarrow ↗ \nearrow ↘ \searrow ↖ \nwarrow ↙ \swarrow ↛ \nrightarrow ⇏ \nRightarrow
    ↶ \curvearrowleft ⋈ \bowtie
    ↷ \curvearrowright ⇢ \dashrightarrow ≢ \not\equiv ⊄ \not\subset ≉ \not\approx ≄ \not\simeq
""")
OPERATORS = table(r"""
    + + − - ± \pm ∓ \mp × \times ÷ \div · \cdot ⋅ \cdot ∗ * ⋆ \star ∘ \circ ◦ \circ • \bullet
    ∙ \bullet ∪ \cup ∩ \cap ⊎ \uplus ⊔ \sqcup ⊓ \sqcap ∧ \wedge ∨ \vee ∖ \setminus \ \setminus
    ⊕ \oplus ⊖ \ominus ⊗ \otimes ⊘ \oslash ⊙ \odot ⊛ \circledast ⊞ \boxplus ⊟ \boxminus
    ⊠ \boxtimes ⋉ \ltimes ⋊ \rtimes ⋋ \leftthreetimes ≀ \wr ⋄ \diamond ⨿ \amalg ▷ \triangleright
    ◁ \triangleleft ∔ \dotplus ∶ : ⫽ /\!/
""")
LARGE_OPERATORS = table(r"""
    ∑ \sum ∏ \prod ∐ \coprod ∫ \int ∬ \iint ∭ \iiint ∮ \oint ⋃ \bigcup ⋂ \bigcap ⨆ \bigsqcup
    ⨄ \biguplus ⋀ \bigwedge ⋁ \bigvee ⨁ \bigoplus ⨂ \bigotimes ⨀ \bigodot
""")
OPENING = table(r"( ( [ [ { \{ ⟨ \langle 〈 \langle ⌊ \lfloor ⌈ \lceil ⟦ [\![")
CLOSING = table(r") ) ] ] } \} ⟩ \rangle 〉 \rangle ⌋ \rfloor ⌉ \rceil ⟧ ]\!]")
OTHER = table(r"""
    ∞ \infty ∂ \partial ∇ \nabla ∀ \forall ∃ \exists ∄ \nexists ¬ \neg ∅ \emptyset ℵ \aleph
    ℶ \beth ℷ \gimel ℓ \ell ℘ \wp ℜ \Re ℑ \Im ℏ \hbar ı \imath ȷ \jmath ⊤ \top △ \triangle
    ▽ \bigtriangledown ∠ \angle ∡ \measuredangle □ \square ■ \blacksquare ∎ \blacksquare
    ♢ \diamondsuit ♦ \lozenge ◊ \lozenge ♣ \clubsuit ♡ \heartsuit ♠ \spadesuit ♭ \flat ♮ \natural
    ♯ \sharp † \dagger ‡ \ddagger § \S ¶ \P ★ \bigstar ✓ \checkmark ∁ \complement ◯ \bigcirc
    ‖ \| … \ldots ⋯ \cdots ⋮ \vdots ⋱ \ddots ′ ' ″ '' ‴ ''' √ \surd ° {}^{\circ} ∕ / ⁄ /
    # \# % \% & \& _ \_ $ \$ ~ \sim – - — - ‐ - ’ ' ‘ ` ” '' “ `` ^ \wedge
""")
LATEX = GREEK | RELATIONS | OPERATORS | LARGE_OPERATORS | OPENING | CLOSING | OTHER

# Spacing accents: the combining mark for prose, the command for maths.
ACCENTS = {
    "ˆ": ("\u0302", "hat"), "˜": ("\u0303", "tilde"), "¯": ("\u0304", "bar"),
    "˙": ("\u0307", "dot"), "¨": ("\u0308", "ddot"), "ˇ": ("\u030c", "check"),
    "˘": ("\u0306", "breve"), "´": ("\u0301", "acute"), "`": ("\u0300", "grave"),
    "˚": ("\u030a", "mathring"), "⃗": ("\u20d7", "vec"), "˝": ("\u030b", "ddot"),
    "¸": ("\u0327", ""), "˛": ("\u0328", ""), "⸝": ("\u0337", ""),
}  # fmt: skip
FUNCTION = re.compile(
    "arccos|arcsin|arctan|arg|cosh?|coth?|csc|deg|det|dim|exp|gcd|hom|inf|ker|lg|lim|liminf|limsup"
    "|ln|log|max|min|Pr|sec|sinh?|sup|tanh?"
)
_ALPHABETS = (
    ("DOUBLE-STRUCK", "mathbb"), ("SCRIPT", "mathcal"), ("FRAKTUR", "mathfrak"),
    ("BLACK-LETTER", "mathfrak"), ("SANS-SERIF", "mathsf"), ("BOLD", "boldsymbol"),
)  # fmt: skip
_COMMAND_END = re.compile(r"\\[a-zA-Z]+$")


@cache
def spell(char: str) -> str:
    """Return one character in maths mode, or UNKNOWN where LaTeX has no spelling for it."""
    if char in LATEX:
        return LATEX[char]
    if char.isascii():
        return char if char.isprintable() else UNKNOWN
    parts = unicodedata.normalize("NFD", char)
    if parts.endswith("\u0338") and len(parts) == 2:
        return join([r"\not", spell(parts[0])])
    name, plain = unicodedata.name(char, ""), unicodedata.normalize("NFKC", char)
    if name.startswith(("SUPERSCRIPT", "SUBSCRIPT")):
        return f"{'^' if name.startswith('SUP') else '_'}{{{spell_all(plain)}}}"
    if plain != char:
        alphabet = next((command for word, command in _ALPHABETS if word in name), None)
        return rf"\{alphabet}{{{spell_all(plain)}}}" if alphabet else spell_all(plain)
    return rf"\text{{{char}}}" if name.startswith("LATIN") else UNKNOWN


def spell_all(text: str) -> str:
    return spell(text) if len(text) == 1 else join([spell(char) for char in text])


def join(pieces: list[str]) -> str:
    """Concatenate LaTeX, keeping a command's name apart from a letter after it."""
    joined = ""
    for piece in pieces:
        if piece[:1].isalpha() and _COMMAND_END.search(joined[-24:]):
            joined += " "
        joined += piece
    return joined


@cache
def is_math_symbol(char: str) -> bool:
    """Tell whether a character marks mathematics in whatever font it is set."""
    if char.isascii() or char in "–—‐’‘”“…§¶†‡•ı✓":
        return False
    return char in LATEX or "\U0001d400" <= char <= "\U0001d7ff" or char in "ℂℍℕℙℚℝℤℎ"
