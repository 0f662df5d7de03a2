"""Immutable events, variables and expressions; the problem; their spelling."""
