"""A tree's numbers as formulas in the givens: the same problem, solved again with a symbol for each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from symprob.algebra.approximate import magnitude
from symprob.algebra.evaluate import constant
from symprob.algebra.exact import is_true
from symprob.answers.figures.records import Branch, Known, Tree, every, leaves, marked_share
from symprob.answers.figures.values import Calculator
from symprob.decide.models import Models
from symprob.decide.symbols import restrictions
from symprob.terms.build import ONE, ZERO, add, multiply, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Family, Label, Probability, Record, Relation, Symbol, Term, Values, Weights
from symprob.terms.problem import Fact
from symprob.terms.statements import Distributed, Partition
from symprob.terms.tree import free_symbols, random_names, substitute
from symprob.terms.wording import Phrase

MOST_GIVENS = 20
CHOICES: tuple[Callable[[Probability, Fraction], bool], ...] = (
    lambda quantity, value: True,
    lambda quantity, value: 0 < value < 1,
    lambda quantity, value: 0 < value < 1 and quantity.given is None,
    lambda quantity, value: 0 < value < 1 and quantity.given is not None,
)
"""Which givens move. Some may have to stay, because they rule out a case that the figure does not have."""

TOO_MANY = Phrase("there are more than {most} givens", "заданных величин больше {most}", "已知量超过 {most} 个")
NO_FORMULA = Phrase(
    "with other values of the givens, the figure would not have this shape",
    "при других данных рисунок имел бы иное строение",
    "已知值改变后，图形的结构将不同",
)


class Sliders(Record, frozen=True):
    """A given that is not `free` follows from those that are. The free ones may take any values within the `limits`."""

    givens: tuple[Known, ...]
    free: dict[Term, Known]
    formulas: dict[Term, Term]
    limits: tuple[Term, ...]


def sliders(trees: Sequence[Tree]) -> Sliders | None:
    """For the trees of one question; None if no given is a number. Raises GaveUp if none of them can move."""
    shown = [known for tree in trees for branch in every(tree.branches) for known in (branch.chance, branch.joint)]
    shown += [tree.result for tree in trees if tree.result]
    if any(magnitude(known.value) is None for known in shown):
        return None
    tried: list[dict[Term, Known]] = [{}]
    for moves in CHOICES:
        loosened = _Loosened(trees[0].facts, moves)
        if len(loosened.givens) > MOST_GIVENS:
            raise GaveUp(TOO_MANY(most=MOST_GIVENS))
        if loosened.givens not in tried:
            tried.append(loosened.givens)
            if found := loosened.solved(trees, shown):
                return found
    if any(0 < (constant(given.value) or 0) < 1 for givens in tried for given in givens.values()):
        raise GaveUp(NO_FORMULA())
    return None


class _Loosened:
    def __init__(self, facts: Sequence[Fact], moves: Callable[[Probability, Fraction], bool]) -> None:
        self.moves = moves
        self.givens: dict[Term, Known] = {}
        loosened = [replace(fact, statement=self._loosened(claim)) for fact in facts for claim in fact.claims]
        spare = self._last_priors(loosened)
        self.calculator = Calculator(fact for fact in loosened if fact.statement not in spare)

    def _last_priors(self, facts: Sequence[Fact]) -> set[Term]:
        """Where all of a partition's priors move, the last follows from the others: it is quicker not to state it."""
        stated = {given.quantity: symbol for symbol, given in self.givens.items()}
        partitions = (fact.statement.events for fact in facts if isinstance(fact.statement, Partition))
        priors = next(([*map(P, events)] for events in partitions if all(P(event) in stated for event in events)), [])
        return {Relation(last, "=", stated[last]) for last in sorted(priors, key=list(stated).index)[-1:]}

    def _loosened(self, claim: Term) -> Term:
        match claim:
            case Relation(Probability() as quantity, "=", value):
                return Relation(quantity, "=", self._symbol(quantity, value))
            case Distributed((variable, *_), Family("Bernoulli", (value,)), (), given):
                chance = self._symbol(P(Relation(variable, "=", ONE), given), value)
                return replace(claim, distribution=Family("Bernoulli", (chance,)))
            case Distributed((variable, *_), Weights(values, weights), (), given) if values[1:]:
                pairs = zip(values[:-1], weights, strict=False)
                chances = [self._symbol(P(Relation(variable, "=", value), given), weight) for value, weight in pairs]
                if constant(add(*weights)) == 1:
                    return replace(claim, distribution=Weights(values, (*chances, subtract(ONE, *chances))))
        return claim

    def _symbol(self, quantity: Probability, value: Term) -> Term:
        exact = constant(value)
        if exact is None or not self.moves(quantity, exact):
            return value
        symbol = Symbol(f"given {len(self.givens):02}")
        self.givens[symbol] = Known(quantity, value)
        return symbol

    def solved(self, trees: Sequence[Tree], shown: Sequence[Known]) -> Sliders | None:
        formulas: dict[Term, Term] = {}
        for tree in trees:
            if not self._along(tree.branches, ONE, formulas):
                return None
            marked = {leaf: formulas[leaf.joint.quantity] for leaf in leaves(tree.branches) if leaf.role}
            if tree.result:
                formulas.setdefault(tree.result.quantity, marked_share(tree, marked))
        used = {symbol for formula in formulas.values() for symbol in free_symbols(formula)}
        if not used or not self._faithful(trees, shown, formulas):
            return None
        formulas |= {given.quantity: symbol for symbol, given in self.givens.items() if symbol in used}
        names = set(random_names(*formulas))
        others = [given.quantity for given in self.givens.values() if names >= set(random_names(given.quantity))]
        for quantity in (trees[0].asked, *others):
            formula = formulas.get(quantity) or self._formula(quantity)
            if formula and free_symbols(formula) <= used and not isinstance(formula, Weights | Values | Label):
                formulas[quantity] = formula
        limits = [*restrictions(Models(self.calculator.solver.hypotheses), sorted(used, key=str))]
        limits += [Relation(ZERO, "<=", formulas[b.chance.quantity]) for tree in trees for b in every(tree.branches)]
        free: dict[Term, Known] = {symbol: given for symbol, given in self.givens.items() if symbol in used}
        fixed = {symbol: formulas.get(given.quantity, given.value) for symbol, given in self.givens.items()}
        givens = tuple(given for given in self.givens.values() if given.quantity in formulas)
        return Sliders(givens, free, formulas, tuple(dict.fromkeys(substitute(limit, fixed) for limit in limits)))

    def _formula(self, quantity: Term) -> Term | None:
        formula = self.calculator.value(quantity)
        return formula if formula and free_symbols(formula) <= self.givens.keys() else None

    def _along(self, branches: Sequence[Branch], before: Term, formulas: dict[Term, Term]) -> bool:
        """A path's formula is the product along it. Solving for it would only spend time on a neater form."""
        for branch in branches:
            chance = formulas.get(branch.chance.quantity) or self._formula(branch.chance.quantity)
            if chance is None:
                return False
            formulas[branch.chance.quantity] = chance
            joint = formulas.setdefault(branch.joint.quantity, multiply(before, chance))
            if not self._along(branch.branches, joint, formulas):
                return False
        return True

    def _faithful(self, trees: Sequence[Tree], shown: Sequence[Known], formulas: dict[Term, Term]) -> bool:
        """The formulas give the figure's own numbers and, a little way off, its leaves still add up to 1."""
        start = {symbol: given.value for symbol, given in self.givens.items()}
        nearby = {
            symbol: add(value, number((Fraction(1, 3) - (constant(value) or 0)) / (997 + 31 * place)))
            for place, (symbol, value) in enumerate(start.items())
        }
        totals = (add(*(formulas[leaf.joint.quantity] for leaf in leaves(tree.branches))) for tree in trees)
        pairs = [(substitute(formulas[known.quantity], start), known.value) for known in shown]
        pairs += [(substitute(total, nearby), ONE) for total in totals]
        return all(is_true(Relation(a, "=", b)) for a, b in pairs)
