"""What the printer asks about the shape of a term."""

from __future__ import annotations

import re
from itertools import pairwise

from symprob.terms import nodes as n
from symprob.terms.nodes import Term
from symprob.terms.tree import children, remembered


def whole_ratio(term: Term) -> bool:
    return isinstance(term, n.Ratio) and _whole(term.numerator) and _whole(term.denominator)


def _whole(term: Term) -> bool:
    return isinstance(term, n.Number) and not term.spelling and term.value.denominator == 1


@remembered
def numeric(term: Term) -> bool:
    """Whether the term is arithmetic on literals."""
    if isinstance(term, n.Sum | n.Negative | n.Product | n.Ratio | n.Power):
        return all(map(numeric, children(term)))
    return isinstance(term, n.Number)


def run_key(place: int, term: Term) -> object:
    """The same for neighbours whose names count up, and are all negated or all not."""
    name = term.event if isinstance(term, n.Not) else term
    if isinstance(name, n.Name) and not name.index and (found := re.fullmatch(r"(.*\D)([0-9]{1,9})", name.name)):
        return type(term), found[1], int(found[2]) - place
    return place


def has_decimal(term: Term) -> bool:
    if isinstance(term, n.Number):
        return "." in term.spelling or "," in term.spelling
    return not isinstance(term, n.Named) and any(map(has_decimal, children(term)))


def relational(term: Term) -> bool:
    """Whether it is relations that the term connects, for which a book has words and not signs."""
    if isinstance(term, n.And | n.Or | n.Not):
        return any(map(relational, children(term)))
    return isinstance(term, n.Relation)


def compound(term: Term) -> bool:
    return isinstance(term, n.And | n.Or) and len(term.parts) > 1 and not chained(term)


def chained(term: Term) -> list[n.Relation]:
    """The links of `1 < X <= 4`, if the term is such a chain."""
    if not isinstance(term, n.And) or len(term.parts) < 2:
        return []
    links = [part for part in term.parts if isinstance(part, n.Relation)]
    if len(links) < len(term.parts) or any(a.right != b.left for a, b in pairwise(links)):
        return []
    signs = {link.operator for link in links} - {"=", "≈"}
    return links if signs <= {"<", "<="} or signs <= {">", ">="} or signs == {"∝"} else []
