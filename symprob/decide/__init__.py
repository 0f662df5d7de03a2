"""Witnesses: models, bounds, conflicts and counterexamples."""
