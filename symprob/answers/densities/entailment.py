"""Whether a statement follows from facts about densities: for the kernel's conditions, and for marking."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from symprob.algebra.calculus.constraints import Unsolved
from symprob.algebra.calculus.simplifying import is_optimum, pending
from symprob.algebra.symbolic import NoSpelling
from symprob.answers.densities.standing import Standing
from symprob.answers.densities.unspecified import about_any_densities, is_unspecified
from symprob.answers.verdicts import Proved
from symprob.derivation.densities.quantities import Derivation
from symprob.derivation.densities.statements import compare
from symprob.kernel.check import check
from symprob.kernel.context import Rejected
from symprob.kernel.definedness import defined
from symprob.kernel.joint.determinacy import NotDetermined
from symprob.kernel.joint.factors import CONTINUOUS
from symprob.kernel.joint.independence import factorisations
from symprob.kernel.joint.model import unsupported
from symprob.kernel.joint.queries import Improper, conditioning_event, where
from symprob.kernel.joint.reading import mentioned, quantities, spelt_out
from symprob.kernel.proof import Chain
from symprob.terms.build import IMPOSSIBLE, ONE, SURE, both, conjuncts, in_integers
from symprob.terms.nodes import Relation, Span, Symbol, Term, Variable
from symprob.terms.problem import Prove
from symprob.terms.statements import ForEach, Independent
from symprob.terms.tree import children, free_symbols, has_quantity, random_names, walk


class Entailment:
    def __init__(self, standing: Standing) -> None:
        self.standing, self.model = standing, standing.model
        self.variables: tuple[Symbol, ...] = ()
        """The arguments of the last density to be compared, which the next lines of a chain are about."""
        self.support: Term = SURE

    def holds(self, statement: Term, assumed: tuple[Term, ...]) -> bool:
        with suppress(NotDetermined, Improper, ArithmeticError, Unsolved, NoSpelling, Rejected):
            if is_unspecified(self.model, statement):
                verdict = about_any_densities(self.standing.hypotheses, Prove(statement, line=0), refute=False)
                return isinstance(verdict, Proved)
            return all(self._follows(part, assumed) for part in conjuncts(statement))
        return False

    def _follows(self, statement: Term, assumed: tuple[Term, ...]) -> bool:
        book, own = self.standing.book(assumed), self.model
        scope = book.frame(ONE).scope
        if isinstance(statement, ForEach) and isinstance(statement.domain, Span):
            index, span = statement.index, statement.domain
            inside = in_integers(index), Relation(span.low, "<=", index), Relation(index, "<=", span.high)
            return self._follows(statement.statement, (*assumed, *inside))
        if (event := conditioning_event(statement)) is not None:
            if (support := where(own, own.solved(event))) == IMPOSSIBLE or not scope.holds(support):
                return False
            if not free_symbols(both(event, *own.original)) or pending(book.value(children(statement)[0]).end):
                return all(own.factor(name) for name in mentioned(spelt_out(event)))
        closed = not (has_quantity(statement) or random_names(statement) or pending(statement))
        if closed and scope.holds(own.solved(statement)):
            return True
        claims = self.claims(statement)
        return bool(claims) and all(self._compared(claim, assumed) for claim in claims)

    def claims(self, statement: Term) -> list[Relation]:
        """The relations that it means. Independence of finite variables has its own equations, and is left alone."""
        if isinstance(statement, Independent) and not self.standing.is_finite(statement):
            return factorisations(statement)
        return [statement] if isinstance(statement, Relation) and statement.operator != "in" else []

    def _compared(self, claim: Relation, assumed: tuple[Term, ...]) -> bool:
        needed = (each for each in defined(self.standing.hypotheses, claim) if each not in assumed)
        book = self.standing.book((*assumed, *needed))
        variables, support = self.variables, self.support
        if (left := book.frame(claim.left)).arguments:
            self.variables, self.support = left.arguments, left.support
        if chain := compare(book, claim, variables or self.parameters(claim), False).chain:
            self.confirm(book, chain)
            return self.always_converges(book, chain)
        if support == SURE or left.arguments:
            return False
        return bool(compare(self.standing.book((*assumed, *conjuncts(support))), claim, variables, False).chain)

    def confirm(self, book: Derivation, chain: Chain) -> None:
        """Only the checker sees whether what stands inside an optimum or a mean was worked out for all its values."""
        nested = any(has_quantity(part) for quantity in quantities(chain.start) for part in children(quantity))
        if nested or any(map(is_optimum, walk(chain.start))):
            self._ranges(book, chain)

    def always_converges(self, book: Derivation, chain: Chain) -> bool:
        """Whether the formulas for the chain's means hold for all the values that the symbols may have."""
        means = any(getattr(each, "name", "") in ("E", "Var", "Cov") for each in quantities(chain.start))
        symbolic = free_symbols(chain.start) or self.model.parameters or self.model.plates
        return not (means and symbolic and self._ranges(book, chain))

    def _ranges(self, book: Derivation, chain: Chain) -> list[Term]:
        """The conditions on symbols that the checker finds the chain to need."""
        assumed = book.context.assumed
        oracle = partial(self.holds, assumed=assumed)
        needed = check(book.proof(chain), chain.conclusion, self.standing.hypotheses, assumed, oracle)
        return [each for each in needed if not random_names(each)]

    def range_of(self, book: Derivation, chains: Iterable[Chain]) -> list[Term]:
        """Where the symbols may lie: the facts can hold there, and the chains are valid, as when integrals converge."""
        about_events = (
            claim for claim in self.model.original if random_names(claim) and self.standing.is_finite(claim)
        )
        if self.standing.unread and any(map(free_symbols, about_events)):
            raise unsupported(self.standing.unread[0])
        needs = (each for chain in chains if chain.steps for each in self._ranges(book, chain))
        return [*(each for each in self.standing.restrictions if not random_names(each)), *needs]

    def parameters(self, claim: Relation) -> tuple[Symbol, ...]:
        """What a ∝ between two formulas is in: the continuous variables in it, without the data that lie below them."""
        own = self.model
        names = [name for name in own.factors if isinstance(name, Variable) and own.kind(name) == CONTINUOUS]
        names = [name for name in names if name in walk(claim) or own.symbol(name) in walk(claim)]
        above = own.ancestors(parent for name in names for parent in own.factors[name].parents)
        return tuple(own.symbol(name) for name in names if name in above or not above.intersection(names))
