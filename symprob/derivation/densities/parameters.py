"""What the facts say of their symbols: each density has the total 1, and each stated quantity has its value."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.calculus.equations import Solution
from symprob.algebra.calculus.integration import Worked, calculated
from symprob.algebra.calculus.kernels import variable_part
from symprob.algebra.calculus.scope import Scope
from symprob.algebra.calculus.simplifying import pending
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.working import Working
from symprob.kernel.joint.model import Model, model, unsupported
from symprob.kernel.joint.queries import alone, total_of
from symprob.kernel.joint.reading import quantities, symbols_of
from symprob.kernel.joint.setting import Setting
from symprob.kernel.laws.parameters import admissible, parameters
from symprob.kernel.proof import Chain
from symprob.terms.build import INFINITY, ONE, SURE
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import If, Iterated, Record, Symbol, Term
from symprob.terms.tree import free_symbols, random_names
from symprob.terms.wording import Phrase, Sentence

NOT_ONE = Phrase(
    "The total is not 1 for every value of the condition.",
    "Интеграл равен 1 не при всех значениях условия.",
    "并非对条件的每个取值，总和都为 1。",
)
NO_RANGE = Phrase(
    "the density's total is {total}: give the range of its parameter with `assume`",
    "интеграл плотности равен {total}: задайте область значений параметра с помощью `assume`",
    "密度的积分为 {total}：请用 `assume` 给出参数的取值范围",
)
INFINITE = Phrase(
    "The integral diverges, so no constant makes the total 1.",
    "Интеграл расходится, поэтому никакая постоянная не сделает его равным 1.",
    "积分发散，因此任何常数都不能使总和为 1。",
)


class Settled(Record, frozen=True):
    """Each premise with the claims that it is from, the solutions of them all, and the conditions that totals need."""

    premises: tuple[tuple[Chain, tuple[Term, ...]], ...]
    solutions: tuple[Solution, ...]
    needs: tuple[Term, ...]
    failing: tuple[Term, ...] = ()
    why: Sentence | None = None


def settle(book: Derivation, facts: list[Term]) -> Settled:
    """Where there is just one solution, the chains that find it become the book's preamble."""
    base = model(book.context.hypotheses)
    premises: list[tuple[Chain, tuple[Term, ...]]] = []
    needs: list[Term] = []
    for factor, key in {factor: key for key, factor in base.factors.items()}.items():
        for case in () if factor.proportional or all(piece.family for piece in factor.pieces) else factor.cases:
            found, scope = alone(base, factor, case)
            total = calculated(scope, total_of(base, factor, case), True, _random(base, found))
            needs += total.needs
            if not pending(total.result) and scope.equal(total.result, ONE):
                continue
            if pending(total.result) and _unbounded(scope, total_of(base, factor, case)):
                return Settled((), (), (), factor.claims, INFINITE())
            if pending(total.result) or (
                free_symbols(total.result) - set(found.loose) and _varies(total.result, found.loose)
            ):
                raise unsupported(factor.claims[0])
            free = [value for name, value in found.fixed.items() if value in found.loose and not base.factor(name)]
            if isinstance(total.result, If) and _varies(total.result.condition, tuple(free)):
                raise GaveUp(NO_RANGE(total=total.result))
            if _varies(total.result, found.loose):
                return Settled((), (), (), factor.claims, NOT_ONE())
            premises.append(
                (Working(book, ONE).apply("normalisation", key, case or SURE).work_out().done(), factor.claims)
            )
    for claim in facts:
        involved = (claim, *base.sources(random_names(claim)))
        premises += [(book.value(quantity), involved) for quantity in quantities(claim)]
    if not premises:
        return Settled((), (Solution((), SURE),), tuple(needs))
    chains = list(dict.fromkeys(chain for chain, _ in premises))
    if any(pending(chain.end) for chain in chains):
        raise unsupported(facts[0])
    found_solutions = admissible(book.context, parameters(base, [chain.conclusion for chain in chains]))
    if len(found_solutions) == 1 and found_solutions[0].values:
        solved = [
            Working(book, symbol).apply("parameter", symbol, *chains).done() for symbol, _ in found_solutions[0].values
        ]
        book.preamble = book.proof(*solved).chains
        book.found.clear()
    return Settled(tuple(premises), tuple(found_solutions), tuple(needs))


def _random(base: Model, found: Setting) -> tuple[Symbol, ...]:
    """The parents' values on which no condition can be put, since those parents have priors."""
    return symbols_of([value for name, value in found.fixed.items() if value in found.loose and base.factor(name)])


def _unbounded(scope: Scope, total: Term) -> bool:
    """Whether the integral is infinite without its constant factors."""

    def bare(term: Term, variables: tuple[Term, ...]) -> Term:
        if isinstance(term, Iterated):
            return replace(term, body=bare(term.body, (*variables, term.index)))
        return variable_part(term, variables)

    return isinstance(total, Iterated) and calculated(scope, bare(total, ()), False) == Worked(INFINITY)


def _varies(total: Term, parents: tuple[Term, ...]) -> bool:
    return not free_symbols(total).isdisjoint(parents)
