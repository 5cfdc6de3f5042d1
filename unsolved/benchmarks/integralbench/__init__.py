"""IntegralBench: definite integrals."""
