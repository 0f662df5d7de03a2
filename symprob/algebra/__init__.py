"""Exact evaluation, the algebra of events, closed forms, solving and calculus."""
