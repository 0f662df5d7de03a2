"""Verdicts on a hand calculation, and the catalogue of mistakes."""
