"""The signs of comparison, and how they turn round."""

from __future__ import annotations

from symprob.terms.build import subtract
from symprob.terms.nodes import Relation, Term

MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
COUNTED = {"at least": ">=", "at most": "<=", "exactly": "="}


def mirrored(comparison: Relation) -> Relation:
    """`b > a` for `a < b`."""
    return Relation(comparison.right, MIRRORED[comparison.operator], comparison.left)


def opposite(comparison: Relation) -> Relation:
    """`a >= b` for `a < b`."""
    return Relation(comparison.left, OPPOSITE[comparison.operator], comparison.right)


def surplus(relation: Relation) -> Term:
    """What the relation says is zero, not negative, or positive."""
    if relation.operator in ("<", "<="):
        return subtract(relation.right, relation.left)
    return subtract(relation.left, relation.right)
