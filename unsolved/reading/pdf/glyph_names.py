"""What the glyphs of maths fonts stand for. Their Unicode maps are often wrong; names are not."""

from __future__ import annotations

import re

import pymupdf

from unsolved.text.symbols import UNKNOWN, table

NEGATION = "\u0338"
MAPS_FROM = "⊦"
HOOK = "↫"
UNDER_BRACE, OVER_BRACE = "┗┓┏┛", "┏┛┗┓"  # the tips of which TeX builds them
EXTENDER = "⎪"  # a middle piece of a tall delimiter, which does not tell which delimiter

_TEX = table(r"""
    epsilon1 ϵ epsilon ε theta1 ϑ pi1 ϖ rho1 ϱ sigma1 ς phi ϕ phi1 φ mu μ Delta Δ Omega Ω
    lscript ℓ weierstrass ℘ vector ⃗ star ⋆ flat ♭ natural ♮ sharp ♯ slurbelow ⌣ slurabove ⌢
    triangleright ▷ triangleleft ◁ arrowhookleft ↫ arrowrighttophalf ⇀ arrowlefttophalf ↼
    arrowrightbothalf ⇁ arrowleftbothalf ↽ dotlessj ȷ minusplus ∓ circleminus ⊖ circledivide ⊘
    circledot ⊙ circlecopyrt ◯ openbullet ∘ diamondmath ⋄ equivasymptotic ≍ precedesequal ⪯
    followsequal ⪰ lessmuch ≪ greatermuch ≫ precedes ≺ follows ≻ arrownortheast ↗
    arrowsoutheast ↘ arrownorthwest ↖ arrowsouthwest ↙ similarequal ≃ prime ′ minute ′ owner ∋
    triangle △ triangleinv ▽ mapsto ⊦ Rfractur ℜ Ifractur ℑ latticetop ⊤ unionmulti ⊎
    turnstileleft ⊢ turnstileright ⊣ floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉
    angbracketleft ⟨ angbracketright ⟩ angleleft ⟨ angleright ⟩ bardbl ‖ arrowbothv ↕
    wreathproduct ≀ coproduct ⨿ nabla ∇ unionsq ⊔ intersectionsq ⊓ subsetsqequal ⊑
    supersetsqequal ⊒ club ♣ diamond ♢ heart ♡ spade ♠ vextendsingle | vextenddouble ‖ divides |
    dotmath ⋅ ratio : hatwide ˆ hatwider ˆ hatwidest ˆ tildewide ˜ tildewider ˜ tildewidest ˜
    square □ squaresolid ■ squareplus ⊞ squareminus ⊟ squaremultiply ⊠ dblarrowheadright ↠
    dblarrowheadleft ↞ dblarrowright ⇉ harpoonupright ↾ arrowtailright ↣ squiggleright ⇝
    greaterorsimilar ≳ lessorsimilar ≲ defines ≜ lessorequalslant ⩽ greaterorequalslant ⩾
    lessdblequal ≦ greaterdblequal ≧ lessorapproxeql ⪅ greaterorapproxeql ⪆ lessorgreater ≶
    precedesorcurly ≼ followsorcurly ≽ precedesorequal ≾ followsorequal ≿ forces ⊩ satisfies ⊨
    triangleleftequal ⊴ trianglerightequal ⊵ trianglelefteqslant ⊴ subsetdbl ⋐ subsetdblequal ⫅
    squareimage ⊏ squareoriginal ⊐ multiopenleft ⋋ complement ∁ circleasterisk ⊛ check ✓ fork ⋔
    measuredangle ∡ dotplus ∔ arrowparrrightleft ⇄ notlessequal ≰ notgreaterequal ≱ notless ≮
    notgreater ≯ notprecedes ⊀ notlessorslnteql ≰ notgreaterorslnteql ≱ notprecedesoreql ⋠
    subsetnoteql ⊊ supersetnoteql ⊋ subsetornotdbleql ⫋ notsubseteql ⊈ notsuperseteql ⊉ notbar ∤
    notsimilar ≁ notapproxequal ≇ notarrowright ↛ notdblarrowright ⇏ notturnstile ⊬
    notsatisfies ⊭ lessnotequal ⪇ greaternotequal ⪈ beth ℶ gimel ℷ lessdot ⋖ greaterdot ⋗
    multicloseleft ⋉ multicloseright ⋊ archrightdown ↷ planckover2pi ℏ planckover2pi1 ℏ
    llbracket ⟦ rrbracket ⟧ nequal ≠ nequivalence ≢ nelement ∉ colonequal ≔ leftrightline −
    parenleftex ⎪ parenrightex ⎪ bracketleftex ⎪ bracketrightex ⎪ braceex ⎪ radicalvertex ⎪
    H11001 + H11002 − H11003 × H11005 = H11006 ± H11009 ∞ H11011 ∼ H11013 ≡ H11015 ≈ H11021 <
    H11022 > H11032 ′ H11349 ≤ H11350 ≥ subsetornoteql ⊊ supersetornoteql ⊋ archleftdown ↶
    bracehtipupleft ┗ bracehtipdownright ┓ bracehtipdownleft ┏ bracehtipupright ┛ axisshort ╴
    arrowaxisright ⇢ hookrightchar ↫ sslash ⫽ suppress ⸝
""") | {"negationslash": NEGATION}
# LaTeX's own symbol font names its glyphs by their codes.
_LASY = table("a1 ⊲ a2 ⊴ a3 ⊳ a4 ⊵ a49 ⋈ a50 □ a51 ◊ a59 ⇝ a60 ⊏ a61 ⊐")
_LARGE = table("""
    summation ∑ product ∏ coproduct ∐ integral ∫ contintegral ∮ union ⋃ intersection ⋂ unionsq ⨆
    unionmulti ⨄ logicaland ⋀ logicalor ⋁ circleplus ⨁ circlemultiply ⨂ circledot ⨀
""")
_SIZED = re.compile(r"(.+?)(?:[bB]igg?\d*|(?<=wide)\d+|tp|bt|mid)")  # "parenleftBig", "hatwide2"
_LARGE_NAME = re.compile(r"(.+?)(?:text|display)")  # "summationdisplay"

# The mathabx fonts name their glyphs after the letters of a text encoding.
_MATHABX = {
    "matha": table(r"""
        ` + ´ − ˆ × ˜ ÷ ¨ · ˝ ∘ ˚ ∗ ˘ ± ¯ ∓ ˙ ⋉ ¸ ⋊ ˛ ⋄ ‚ • ‹ ⋆ “ = ” ≡ „ ∼ « ≈ » ≃ – ≅ — ≍
        ‰ ≠ ı ≢ ȷ ≁ ﬂ ≇ ﬄ ∤ ␣ ¬ ! ≪ " ≫ # # $ ⊢ % ⊣ ( ⊨ , ⊩ 1 ′ 2 ″ 3 ‴ 5 ♭ 6 ♮ 7 ♯ 8 ∞ 9 ∝
        : † ; ‡ ? √ @ ∀ A ∁ B ∂ D ∃ E ∄ H ∅ J ⊤ K ⊥ P ∈ Q ∋ R ∉ X ∩ Y ∪ Z ⊎ [ ⊓ \ ⊔ ^ ∧ _ ∨
        ‘ ⊕ a ⊖ b ⊗ d ⊙ p ( q ) r [ s ] t { u } v ⟦ w ⟧ x ⟨ y ⟩ z \ { / | | } ‖ Ă ⊂ Ą ⊃ Ć ⊄
        Ď ⊆ Ě ⊇ Ę ⊈ Ĺ ⊊ Ľ ⊋ Ÿ ⊲ Ź ⊳ Ĳ ⊴ ă < ą > ć ≮ č ≯ ď ≤ ě ≥ ę ≰ ğ ≱ ĺ ≤ ľ ≥ À ≲ Á ≳ Ð ←
        Ñ → Ò ↑ Ó ↓ Õ ↗ Ø ↔ Û ↛ Ý − Þ ⊦ ð ⇐ ñ ⇒ ô ⇔ ù =
    """),
    "mathb": table("ă ≺ ą ≻ ď ≼ ě ≽ ĺ ⪯ ľ ⪰ ã ↫ t ⌊ u ⌋ r ⌈ s ⌉ l □"),
    "mathx": table(r"""
        ` ( ˘ ) ´ ( ¯ ) ˆ ( ˙ ) ˜ ( ¸ ) ¨ ( ˛ ) ˝ ( ‚ ) ˚ ⎪ ‹ ⎪ “ [ ‰ ] ” [ ı ] „ [ ȷ ] « [ ﬀ ]
        » [ ﬁ ] – [ ﬂ ] — ⎪ ﬃ ⎪ ␣ { ( } ! { ) } " { * } # { + } $ { & { % { ' ⎪ , } . } - } / ⎪
        ˇ | › ‖ @ ⟨ D ⟩ A ⟨ E ⟩ B ⟨ F ⟩ X ⌊ \ ⌋ Y ⌊ ] ⌋ Z ⌊ ^ ⌋ P ⌈ T ⌉ Q ⌈ U ⌉ R ⌈ V ⌉
        a √ b √ c √ d √ p ˆ x ˆ y ˆ z ˆ r ˜ Ă ˜ Ą ˜ q ˇ s ¯ ř ∑ ÿ ∑ ś ∏ ź ∏ š ∐ ž ∐ ş ∫ ż ∫
        Ť ⋃ ď ⋃ Ş ⋂ č ⋂ À ⨁ à ⨁ Â ⨂ â ⨂ Ź ⋀ ľ ⋀ Ž ⋁ ł ⋁ Ů ⨆ ğ ⨆
    """),
}
# Unicode's own pieces of tall delimiters.
_PIECES = str.maketrans("⎛⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭⎜⎟⎢⎥", "(())[[]]{{{}}}" + EXTENDER * 4)
# Where TeX's text encodings (OT1, then T1) differ from ASCII; bitmap fonts give only the code.
_TEXT_CODES = {
    **dict(enumerate("ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ß")),
    **{27: "ﬀ", 28: "ﬁ", 29: "ﬂ", 30: "ﬃ", 31: "ﬄ", 34: "”", 39: "’", 92: "“", 96: "‘"},
    **{123: "–", 124: "—", 125: "˝", 127: "¨"},
}


def standard_meaning(name: str) -> str:
    code = pymupdf.mupdf.fz_unicode_from_glyph_name_strict(name)
    return chr(code) if code > 0 and not 0xE000 <= code <= 0xF8FF else UNKNOWN


def meaning(family: str, name: str) -> str:
    """Return the character that a maths font's glyph stands for, or UNKNOWN."""
    name = name.split(".")[0]
    if abx := re.search(r"TeX-(math[abx])", family):
        letter = {"visualspace": "␣", "dotlessj": "ȷ"}.get(name) or standard_meaning(name)
        return _MATHABX[abx[1]].get("'" if letter == "’" else letter, UNKNOWN)
    if family.upper().startswith("LASY") and name in _LASY:
        return _LASY[name]
    if name in _TEX:
        return _TEX[name]
    if (large := _LARGE_NAME.fullmatch(name)) and large[1] in _LARGE:
        return _LARGE[large[1]]
    if sized := _SIZED.fullmatch(name):
        name = sized[1]
    return _TEX.get(name) or standard_meaning(name.removesuffix("oldstyle")).translate(_PIECES)


def text_code_meaning(code: int) -> str:
    """Return the character at a position of a TeX text font."""
    return _TEXT_CODES.get(code) or (chr(code) if 32 <= code < 127 or code >= 192 else UNKNOWN)
