"""Measuring a model on benchmarks with known answers."""
