"""What the facts ask of their symbols, said once and tidily, and bounds that are formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symprob.algebra.closed import closed_form, size
from symprob.algebra.evaluate import constant
from symprob.decide.bounds import Bounds
from symprob.decide.encoding.constraints import Encoding
from symprob.decide.models import Models
from symprob.decide.parametric import NotLinear, Parametric
from symprob.decide.statements import as_limit, as_row, bearing_on, is_plain
from symprob.kernel.conditions import conditions
from symprob.terms.build import INFINITY, INTEGERS, ONE, ZERO, both, conjuncts, negate, subtract
from symprob.terms.effort import optional
from symprob.terms.nodes import And, Call, Negative, Or, Probability, Ratio, Relation, Symbol, Term, Values
from symprob.terms.relations import mirrored
from symprob.terms.tree import free_symbols, walk

STEPS_FOR_A_CONDITION = 2000


def restrictions(models: Models, symbols: Sequence[Term], alone: bool = False) -> list[Term]:
    """Conditions on these symbols, and those tied to them, that every model meets. With linear facts, all of them.

    `alone` leaves out the other symbols, and gives each of these the range that they leave it.
    """
    group = bearing_on(symbols, models.peeled.core)
    found = [part for statement in filter(is_plain, group) for part in conjuncts(statement)]
    loose = {symbol for statement in group if not is_plain(statement) for symbol in free_symbols(statement)}
    exact = not loose
    if loose:
        with suppress(NotLinear):
            system = Parametric(models.hypotheses, group)
            found, exact = [*found, *system.restrictions()], system.exact
        # These plain limits make such ones as `0 <= s p <= p` redundant.
        chances = [row.value for row in filter(None, map(as_row, group)) if isinstance(row.value, Symbol)]
        found += [Relation(chance, *limit) for chance in chances for limit in ((">=", ZERO), ("<=", ONE))]
    # That a symbol is whole tightens its limits only if they are not whole numbers that it may reach.
    loose_ends = any(len(r.operator) == 1 or (constant(r.right) or 0) % 1 for r in map(as_limit, found) if r)
    compound = [s for s in found if not as_limit(s) and (loose_ends or INTEGERS not in walk(s))]
    measured = {own.pop() for own in map(free_symbols, compound) if len(own) == 1} | (set() if exact else loose)
    if alone and not all(free_symbols(statement) <= set(symbols) for statement in found):
        measured.update(s for s in symbols if isinstance(s, Symbol))
        found = [statement for statement in found if free_symbols(statement) <= set(symbols)]
    order = list(dict.fromkeys(t for s in (*models.statements, *symbols) for t in walk(s) if isinstance(t, Symbol)))
    order = [symbol for symbol in order if not alone or symbol in symbols]
    for symbol in filter(measured.__contains__, order):
        with optional(STEPS_FOR_A_CONDITION):
            found += _range(symbol, models.bounds(symbol))
    limits = list(filter(None, map(as_limit, found)))
    ends = [end for symbol in order for end in _ends(symbol, limits)]
    kept = [*ends, *dict.fromkeys(statement for statement in found if not as_limit(statement))]
    tied = {s for statement in kept if len(own := free_symbols(statement)) > 1 for s in own}
    doubtful = [*sorted(kept[len(ends) :], key=size, reverse=True), *(end for end in ends if end.left in tied)]
    for statement in (each for each in doubtful if INTEGERS not in walk(each)):
        others = [other for other in kept if other != statement]
        with optional(STEPS_FOR_A_CONDITION):
            if models.implies(others, statement):
                kept = others
    return _chained(kept)


def always_possible(models: Models, symbol: Term, limits: Term, statement: Term) -> bool:
    """Whether each value of the symbol within the limits has a model in which the statement is defined."""
    added = models.prepared(conditions(statement))
    group = models.about([symbol, *added], added)
    # What is so of each number is so of each whole number.
    encoding = Encoding(models.hypotheses, [each for each in group if each != Relation(symbol, "in", INTEGERS)])
    within = encoding.formula(limits)
    others = [unknown for unknown in encoding.measure.unknowns() if unknown != encoding.symbols.get(symbol)]
    if encoding.omitted or encoding.whole_numbers:
        return False
    return encoding.system(linear=False).solve_against_all(others, "true", [within], solving=False) is None


def formula_bounds(models: Models, term: Term) -> Bounds | None:
    """The infimum and supremum as functions of the symbols, if the facts and the term are linear."""
    term = models.expanded(term)
    defined = models.prepared(conditions(term))
    group = models.about([term, *defined], defined)
    try:
        system = Parametric(models.hypotheses, group, [term])
        known = [*filter(is_plain, group), *system.restrictions()]
        return _formula_bounds(models, system, known, term) if system.exact else None
    except NotLinear:
        return None


def _formula_bounds(models: Models, system: Parametric, known: list[Term], term: Term) -> Bounds:
    if isinstance(term, Probability) and term.given and not system.mass(term.given):
        # With the weight of one part of the condition known, the quotient moves with that of the whole.
        whole = _formula_bounds(models, system, known, Probability(term.given))
        inside, outside = (system.mass(both(event, term.given)) for event in (term.event, negate(term.event)))
        if not ((part := inside or outside) and whole.lower and whole.upper):
            raise NotLinear
        low, high = (Ratio(part, end) for end in (whole.upper, whole.lower))
        ends = (low, high) if inside else (subtract(ONE, high), subtract(ONE, low))
        return Bounds(closed_form(ends[0]), closed_form(ends[1]), (None, None))
    limits = list(dict.fromkeys(system.limits(term)))
    (lower, reached), (upper, touched) = (_best(models, known, limits, side) for side in "><")
    return Bounds(lower, upper, (reached, touched))


def _best(
    models: Models, known: list[Term], limits: list[tuple[str, Term]], side: str
) -> tuple[Term | None, bool | None]:
    """The largest of the lower limits, or the smallest of the upper ones, without those that never count."""
    strict = {closed_form(limit) for operator, limit in limits if operator == side}
    kept = sorted(dict.fromkeys(closed_form(limit) for operator, limit in limits if operator[0] == side), key=size)
    for limit in reversed(kept):
        others = [other for other in kept if other != limit]
        if others and models.implies(known, Or(tuple(Relation(other, side + "=", limit) for other in others))):
            kept = others
    if not kept:
        return None, None
    bound = Call("max" if side == ">" else "min", tuple(kept)) if kept[1:] else kept[0]
    return bound, False if strict.issuperset(kept) else None if strict else True


def _range(symbol: Term, bounds: Bounds | None) -> Iterator[Term]:
    if bounds is None:
        return
    if bounds.values:
        yield (
            Relation(symbol, "in", Values(bounds.values))
            if bounds.values[1:]
            else Relation(symbol, "=", bounds.values[0])
        )
        return
    for bound, side, attained in zip((bounds.lower, bounds.upper), "><", bounds.attained, strict=True):
        if bound and bound not in (INFINITY, Negative(INFINITY)):
            yield Relation(symbol, side + "=" * bool(attained), bound)


def _ends(symbol: Term, limits: Sequence[Relation]) -> list[Relation]:
    """The tightest of its lower limits and of its upper ones."""
    found = []
    for side, direction in ((">", 1), ("<", -1)):
        if own := [limit for limit in limits if limit.left == symbol and limit.operator[0] in (side, "=")]:
            found.append(max(own, key=lambda r: (direction * (constant(r.right) or 0), len(r.operator) == 1)))
    same = len(found) == 2 and constant(found[0].right) == constant(found[1].right)
    return [Relation(symbol, "=", found[0].right)] if same else found


def _chained(statements: Sequence[Term]) -> list[Term]:
    """`p > 0`, `q < 1` and `p < q` as `0 < p < q < 1`."""
    rising: dict[Term, list[Relation]] = {}
    for statement in statements:
        if isinstance(statement, Relation) and statement.operator[0] in "<>":
            turned = mirrored(statement)
            rising[statement] = [turned if statement.operator[0] == ">" else statement]
    absorbed = set()
    for statement, links in rising.items():
        while statement not in absorbed and constant(links[-1].right) is None:
            free = (other for other in rising if other != statement and other not in absorbed)
            follower = next((other for other in free if rising[other][0].left == links[-1].right), None)
            if follower is None:
                break
            absorbed.add(follower)
            links += rising[follower]
    return [And(tuple(rising[s])) if len(rising.get(s, ())) > 1 else s for s in statements if s not in absorbed]
