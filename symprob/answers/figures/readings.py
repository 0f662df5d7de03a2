"""The Bayes table for hypotheses and a continuous reading, whose likelihoods are densities."""

from __future__ import annotations

from symprob.answers.figures.records import ASKED, OBSERVED, Branch, Tree
from symprob.answers.figures.trees import Grower, Unfit
from symprob.terms.build import conjuncts, multiply
from symprob.terms.build import probability as P
from symprob.terms.nodes import Statistic


def by_density(grower: Grower, kind: str) -> Tree | None:
    query, event = grower.query, grower.event
    stages = grower.planner.stages(grower.influence.units(query.target))
    if not query.given or len(stages) != 1:
        return None
    reading, branches = conjuncts(query.given), []
    try:
        for case in stages[0]:
            prior, likelihood = grower.known(P(case)), grower.known(Statistic("density", reading, case))
            product = grower.known(multiply(prior.quantity, likelihood.quantity))
            role = ASKED if event and grower.within(case, event) else OBSERVED
            branches.append(Branch(case, prior, prior, role, (Branch(query.given, likelihood, product, role),)))
        total = grower.known(Statistic("density", reading))
        posteriors = tuple(grower.known(P(case, query.given)) for case in stages[0])
    except Unfit:
        return None
    return Tree(kind, tuple(branches), event, query.given, None, query.whole, (), (total,), posteriors, densities=True)
