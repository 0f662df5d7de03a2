"""Derivations for any number of events, and for generic values of variables."""
