"""What went wrong in a step that fails. Each way of accounting for it has a cost, and the cheapest is told."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from symprob.algebra.closed import size
from symprob.marking.align import Pair, corresponding, is_plain_number
from symprob.marking.correction import in_place_of, true_value
from symprob.marking.judge import holds_by_value
from symprob.marking.knowledge import Knowledge
from symprob.marking.labels import Labeller
from symprob.marking.mistakes import (
    ARITHMETIC,
    BASE_RATE,
    MISCOPIED,
    MISSING_CASE,
    ROUNDING,
    TOO_COARSE,
    UNWEIGHTED,
    all_slips,
)
from symprob.marking.moves import Move, Moves
from symprob.marking.quantities import QUANTITY, numeric, parts, quantities, replaced, replaced_at, settled
from symprob.marking.repairs import as_odds, contracted, repairs, swap
from symprob.marking.rounding import is_close, numeral, rounded_like
from symprob.marking.verdicts import Diagnosis
from symprob.terms.effort import spend
from symprob.terms.nodes import And, Not, Odds, Probability, Record, Relation, Term
from symprob.terms.tree import free_symbols

# What each kind of evidence costs. A mistake whose very shape is on the page costs nothing.
CONTRACTED = 1
SAME_NUMBER = 2
UNWRITTEN_LAW = 3
SAME_VALUE = 6
NOTHING_AGREES = 6
UNNAMED = 10
MOST_NAMES = 2
MOST_BY_HAND = 60
"""Nobody works through a formula of more quantities than this in one step."""
WORKED_OUT = (BASE_RATE, MISSING_CASE, UNWEIGHTED)


class Account(Record, frozen=True):
    """`repaired` should stand in place of what is accounted for. Each of `marked` is a part and what belongs there."""

    cost: int
    marked: tuple[Pair, ...]
    mistakes: tuple[Diagnosis, ...]
    repaired: Term


class Diagnoser:
    def __init__(self, relation: Relation, known: Knowledge) -> None:
        self.relation, self.known = relation, known
        self.moves = Moves(known, relation.right, relation.left)
        self.labeller = Labeller(known, self.moves)

    def account(self, old: Term, new: Term, deeper: bool = True) -> Account:
        """Why `new` is not `old`. With `deeper`, a law may have been used in the same step."""
        if (odds := as_odds(old, self.known)) and (plain := self._plainly(odds, new)):
            return _cheapest(plain)
        found = list(self._by_parts(old, new, deeper))
        # A part that was taken as one quantity is read better if the whole can be.
        if found and found[0].cost != CONTRACTED and found[0].cost <= SAME_NUMBER * len(found[0].marked):
            return found[0]
        found.append(self._whole(UNNAMED + size(new), new, old))
        found[:0] = self._as_one_quantity(old, new)
        found += self._by_catalogue(old, new, 0)
        found += self._by_number(old, new, deeper)
        if deeper and _cheapest(found).cost > UNWRITTEN_LAW:
            found += self._with_a_law(old, new)
        if deeper and _cheapest(found).cost > SAME_VALUE:
            for part, diagnosis, repaired in repairs(old, new, self.known, self.moves):
                found.append(Account(SAME_VALUE, (part,), (diagnosis,), repaired))
        best = _cheapest(found)
        ties = [each for each in found if each.cost == best.cost and _places(each) == _places(best)]
        rivals = [mistake for each in ties for mistake in each.mistakes]
        if best.cost == SAME_NUMBER and is_plain_number(new):
            # The number may be that of a mistaken formula by chance, but it is certainly the wrong number.
            rivals += (m for each in found for m in each.mistakes if m.name == MISCOPIED.name)
        may_be_bettered = best.cost or size(best.repaired) > size(new)
        if deeper and may_be_bettered and _places(best) == [new] and (swapped := swap(old, new, self.known)):
            best = replace(best, marked=swapped[:1], repaired=swapped[1])
        return replace(best, mistakes=_distinct([*best.mistakes, *rivals]))

    def backwards(self) -> Account | None:
        """The step read from right to left, for one who writes the formula first and then what it is meant to be."""
        left, right = self.relation.left, self.relation.right
        if isinstance(left, QUANTITY):
            return None
        found = self._plainly(right, left)
        if not found and isinstance(right, QUANTITY) and not settled(left):
            found = [account for account in self._with_a_law(right, left) if account.cost == UNWRITTEN_LAW]
        return _cheapest(found) if found else None

    def _plainly(self, old: Term, new: Term) -> list[Account]:
        """The mistakes whose own formula or number is on the page."""
        return [account for account in self._by_catalogue(old, new, 0) if account.cost <= SAME_NUMBER]

    def _by_parts(self, old: Term, new: Term, deeper: bool) -> Iterator[Account]:
        pairs = corresponding(old, new, self.known.agree) or []
        wrong = [(before, after) for before, after in pairs if not self.known.agree(before, after)]
        if not wrong:
            return
        accounts = [self.account(before, after, deeper) for before, after in wrong]
        mistakes = _distinct([mistake for each in accounts for mistake in each.mistakes])
        cost = sum(each.cost for each in accounts)
        if len(wrong) == len(pairs) > 1 and cost:
            cost += NOTHING_AGREES + (UNNAMED if settled(old) else 0)
        mended = [(pair, each.repaired) for pair, each in zip(wrong, accounts, strict=True)]
        if all(any(after is part for part in parts(new)) for _, after in wrong):
            repaired = replaced_at(new, [(after, right) for (_, after), right in mended])
        else:
            repaired = in_place_of(new, replaced(old, {before: right for (before, _), right in mended}), self.known)
        yield Account(cost, tuple(part for each in accounts for part in each.marked), mistakes, repaired)

    def _by_catalogue(self, old: Term, new: Term, cost: int) -> Iterator[Account]:
        """Each mistake that, made on a quantity in `old`, gives `new`."""
        known, number = self.known, is_plain_number(new)
        # Among so many slips, one may well round to what was merely miscopied.
        must_be_exact = self._may_be_miscopied(old, new)
        for meant in quantities(old):
            spend(1)
            found = []
            for mistake, slip in all_slips(meant, self.moves):
                # One who only writes a number has not worked out a given afresh.
                if number and mistake in WORKED_OUT and known.given(meant):
                    continue
                if slip.by_formula_only and any(isinstance(q, Odds) for q in quantities(new)):
                    continue
                mistaken = replaced(old, {meant: slip.written})
                if must_be_exact and known.number(mistaken) != known.number(new):
                    continue
                evidence = self._reproduces(mistaken, new, cost > 0)
                if evidence is not None and not (evidence and slip.by_formula_only):
                    found.append((mistake, slip, evidence))
            # Of two spellings of one slip, the writer's own is quoted.
            own = known.canonical(new)
            found.sort(key=lambda each: (each[1].by_formula_only, known.canonical(each[1].written) != own))
            for mistake, slip, evidence in found:
                right = slip.right if meant == old and not number else old
                yield self._whole(cost + evidence, new, right, mistake.made(meant, slip.written, *slip.about))

    def _may_be_miscopied(self, old: Term, new: Term) -> bool:
        """Whether `new` is numbers put into a formula, for a given or not far from the right ones."""
        if not numeric(new) or (old == self.relation.left and is_plain_number(new)):
            return False
        if is_plain_number(new) and isinstance(old, QUANTITY) and self.labeller.source(old, earlier=False):
            return True
        exact, written = self.known.number(old), self.known.number(new)
        return exact is not None and written is not None and is_close(written, exact)

    def _reproduces(self, mistaken: Term, new: Term, indirect: bool) -> int | None:
        """The cost of the evidence that `new` is the mistaken formula, or None if it is not.

        A law and a slip together can give so many values that an `indirect` match must be more than a short number.
        """
        known = self.known
        if indirect and isinstance(new, QUANTITY):
            return None
        if not numeric(new) and not known.differ(mistaken, new) and known.sample.agree(mistaken, new):
            return 0
        if not known.agree(mistaken, new):
            b = None if is_plain_number(new) else known.number(new)
            close = b is not None and (a := known.number(mistaken)) is not None and 4 * abs(a - b) < abs(b)
            if not (close and holds_by_value(Relation(mistaken, "=", new), known)):
                return None
        if is_plain_number(new):
            value = known.number(new) or 0
            telling = value.denominator > (10 if known.number(mistaken) == value else 100)
            return SAME_NUMBER if telling or not indirect else None
        if self.labeller.shaped(mistaken, new) is not None:
            return 0
        with_numbers = settled(new) or any(numeric(part) and known.number(part) != 1 for part in parts(new))
        return SAME_VALUE if with_numbers and not indirect else None

    def _by_number(self, old: Term, new: Term, written_down: bool) -> Iterator[Account]:
        """Mistakes that are about numbers alone."""
        known = self.known
        if not settled(new) or (value := true_value(old, known, new)) is None:
            return
        exact, written, given = known.size(old), numeral(new), known.given(old)
        inside = old is not self.relation.left
        near = _is_near(old, new, known, inside)
        found = []
        # Numbers that an unwritten law brings in are not the writer's, so they show no slip in arithmetic.
        if written_down and numeric(new) and not (quantities(old) or free_symbols(old)):
            rough = rounded_like(new, exact) if exact is not None and written and not numeral(value) else value
            about = Relation(value, "≈", rough) if known.number(rough) != known.number(value) else value
            found.append(ARITHMETIC.made(old, new, about))
        put_in = isinstance(old, QUANTITY) and (is_plain_number(new) or not numeric(value))
        if put_in and (self.labeller.source(old, inside) or (inside and not near)):
            found.append(MISCOPIED.made(old, new, given or value))
        if near and exact is not None and written is not None:
            rounding = (TOO_COARSE if written.admits(exact) else ROUNDING).made(old, new, rounded_like(new, exact))
            if written.admits(exact) or (written.significant >= 2 and abs(written.value - exact) < written.unit):
                found = [*found, rounding] if given and numeral(given) else [rounding]
            elif not given:
                found.insert(0 if self.relation.operator == "≈" else len(found), rounding)
        if found:
            cost = SAME_NUMBER if is_plain_number(new) else SAME_NUMBER + 1
            if isinstance(old, QUANTITY) and not near and not self.labeller.source(old):
                cost += UNWRITTEN_LAW + 1  # It had to be worked out, so a slip in a law explains it better.
            yield self._whole(cost, new, old, *found)

    def _whole(self, cost: int, new: Term, right: Term, *mistakes: Diagnosis) -> Account:
        repaired = in_place_of(new, right, self.known)
        return Account(cost, ((new, repaired),), mistakes, repaired)

    def _as_one_quantity(self, old: Term, new: Term) -> Iterator[Account]:
        """`old` is the right formula for a quantity, and `new` is a mistaken one for the same."""
        if (meant := contracted(old, self.known)) is not None:
            for account in self._by_catalogue(meant, new, 0):
                yield self._whole(account.cost + CONTRACTED, new, old, *account.mistakes)

    def _with_a_law(self, old: Term, new: Term) -> Iterator[Account]:
        """A quantity was rightly expanded in the same step, and the slip is in the expansion."""
        moves = ((q, move) for q in quantities(old) for move in self.moves.in_full(q))
        bases = [replaced(old, {q: move.formula}) for q, move in moves if _natural(q, move)]
        bases = [base for base in bases if len(quantities(base)) <= MOST_BY_HAND]
        for base in bases:
            for account in self._by_parts(base, new, deeper=False):
                yield replace(account, cost=account.cost + UNWRITTEN_LAW)
                if not account.cost and len(account.marked) == 1:
                    return
        for base in bases:
            yield from self._by_catalogue(base, new, UNWRITTEN_LAW)


def _is_near(old: Term, new: Term, known: Knowledge, inside: bool) -> bool:
    """Whether `new` may be `old` badly rounded. A number from the facts was more likely copied from there."""
    exact, written = known.size(old), numeral(new)
    if exact is None or written is None:
        return False
    if written.value in known.givens and not numeric(old):
        return written.admits(exact) and not inside
    return written.value != 0 and written.is_near(exact)


def _natural(quantity: Term, move: Move) -> bool:
    """Nobody goes through odds unseen, or takes a joint event's complement but to make "none" into "at least one"."""
    if move.laws == ("from-odds",):
        return False
    if move.laws != ("complement",) or not isinstance(quantity, Probability) or not isinstance(quantity.event, And):
        return True
    return all(isinstance(part, Not) for part in quantity.event.parts)


def _cheapest(accounts: list[Account]) -> Account:
    return min(accounts, key=lambda account: (account.cost, len(account.marked)))


def _places(account: Account) -> list[Term]:
    return [part for part, _ in account.marked]


def _distinct(mistakes: list[Diagnosis]) -> tuple[Diagnosis, ...]:
    first: dict[str, Diagnosis] = {}
    for mistake in mistakes:
        first.setdefault(mistake.name, mistake)
    return tuple(first.values())[:MOST_NAMES]
