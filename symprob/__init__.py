"""Exact, checked, step-by-step derivations in probability."""
