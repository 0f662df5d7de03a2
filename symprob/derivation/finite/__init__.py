"""Derivations about finite variables, tables and networks."""
