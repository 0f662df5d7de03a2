"""Integrals, sums, regions and optima.

`scope`, `limits`, `simplifying`, `integration`, `kernels`, `optima` and `equations` take terms, for the laws.
The other modules work on SymPy's expressions.
"""
