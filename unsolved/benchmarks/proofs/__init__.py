"""Judging whole proofs: AdvancedMathBench, and attempts on mined problems."""
