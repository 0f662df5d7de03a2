"""The signs of comparison, and how they turn round."""

from __future__ import annotations

from symprob.terms.nodes import Relation

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
COUNTED = {"at least": ">=", "at most": "<=", "exactly": "="}


def mirrored(comparison: Relation) -> Relation:
    """`b > a` for `a < b`."""
    return Relation(comparison.right, MIRRORED[comparison.operator], comparison.left)


def opposite(comparison: Relation) -> Relation:
    """`a >= b` for `a < b`."""
    return Relation(comparison.left, OPPOSITE[comparison.operator], comparison.right)
