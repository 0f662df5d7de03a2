"""Derivations about events: textbook moves first, then equations."""
