"""Integrals, sums, regions and optima. The kernel uses `scope`, `limits`, `working`, `optima` and `equations`."""
