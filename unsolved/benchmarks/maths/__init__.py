"""Read answers in LaTeX and compare them. A model's text is parsed, and never run as code.

SymPy's LaTeX parsers do not read the special functions that definite integrals come to, so the
formulas are parsed here and evaluated by mpmath.
"""
