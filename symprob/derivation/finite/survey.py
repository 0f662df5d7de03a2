"""What the moves need to know of a term's place among the rows."""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from math import prod

from symprob.algebra.evaluate import NotRational
from symprob.algebra.graphs import ancestors
from symprob.derivation.finite.planner import Planner
from symprob.kernel.finite.variables import happening, range_of
from symprob.kernel.laws.variables import Rule, applied
from symprob.kernel.proof import Rewrite
from symprob.terms.build import both, conjuncts
from symprob.terms.nodes import And, Count, If, Named, Not, Or, Term
from symprob.terms.tree import kinds, random_names, unnamed, walk

MOST_CASES = 8
MOST_PARTS = 10
MOST_TABLES = 9
MOST_LISTED = 3_000


def is_intricate(term: Term) -> bool:
    """Whether one `let` name with cases is built on another, as a walk's positions are: written out, it is vast."""
    names = (part for part in walk(term) if isinstance(part, Named))
    return any({Named, If} <= kinds(name.definition) for name in names)


def direct(planner: Planner, rule: Rule, quantity: Term) -> Rewrite | None:
    """A law that gives the right side by itself."""
    found = applied(rule, planner.hypotheses, quantity)
    return Rewrite(found[0], (quantity,), quantity, found[1]) if found else None


def listable(planner: Planner, event: Term | None) -> bool:
    """Whether the algebra of events takes it in at little cost."""
    match event and unnamed(event):
        case And(parts) | Or(parts) | Count(_, _, parts):
            return len(parts) <= 4 * MOST_PARTS and all(listable(planner, part) for part in parts)
        case Not(inner):
            return listable(planner, inner)
    most = MOST_CASES**2 if event and is_intricate(event) else MOST_LISTED
    return planner.structure.outcomes(random_names(event)) <= most


def above(planner: Planner, term: Term | None) -> set[Term]:
    """What the term's names descend from; an earlier draw counts too."""
    structure, found = planner.structure, set()
    for name in ancestors(structure.parents, random_names(term)):
        if source := structure.sources.get(name):
            found |= {*source.parents, *source.names[: source.names.index(name)]}
    return found


def row_cases(planner: Planner, term: Term, given: Term) -> list[Term]:
    """The conditions of the rows of the term's lowest name, less what is given; none if they are not few."""
    sources, node = planner.structure.sources, planner.hypotheses.node
    higher, settled = above(planner, term), set(conjuncts(given))
    for name in sorted(random_names(term), key=higher.__contains__):
        cases: list[Term] = []
        with suppress(NotRational):
            for row in sources[name].rows if name in sources else ():
                ranges = [range_of(planner.structure.known, bare) for bare in row.bare]
                if prod(map(len, ranges)) > MOST_CASES**2 or not listable(planner, row.given):
                    return []
                cases += [
                    both(happening(dict(zip(row.bare, each, strict=True))), row.given) for each in product(*ranges)
                ]
        cases = [both(*(p for p in conjuncts(case) if p not in settled)) for case in cases if node(case, given)]
        if len(cases := list(dict.fromkeys(cases))) > 1:
            return cases if len(cases) <= MOST_CASES else []
    return []


def few_tables(planner: Planner, term: Term) -> bool:
    """Variables that share their lines, as `iid` ones do, count as one."""
    sources = planner.structure.sources
    names = ancestors(planner.structure.parents, random_names(term))
    return len({tuple(sources[name].rows) for name in names if name in sources}) <= MOST_TABLES
