"""What a row of dots leaves out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symprob.terms.build import both, number
from symprob.terms.errors import InputError
from symprob.terms.nodes import And, Constant, Iterated, Name, Number, Probability, Relation, Run, Span, Symbol, Term
from symprob.terms.tree import contains, free_symbols, instantiate, map_children, substitute, walk

DOTS = Constant("...")
MOST_MEMBERS = 1000
UNCLEAR = "it is not clear what the dots leave out"


def with_runs(members: Sequence[Term]) -> tuple[Term, ...]:
    """`A_1, A_2, ..., A_n` as one run; with a last number, written out."""
    if DOTS not in members:
        return tuple(members)
    at = members.index(DOTS)
    last = members[at + 1] if at + 1 < len(members) else None
    if not at or not isinstance(last, Name):
        raise InputError(UNCLEAR)
    last, start = _indexed(last), at - 1
    first = _indexed(members[start])
    while start and first.index and _follows(members[start - 1], first):
        start -= 1
        first = _indexed(members[start])
    if first.name != last.name or first.index is None or last.index is None:
        raise InputError(UNCLEAR)
    run = And((Run(first, last),))
    if not free_symbols(run):
        if any(len(str(getattr(end.index, "value", ""))) > 3 for end in (first, last)):
            raise InputError("the dots stand for more than a thousand events")
        written_out = instantiate(run, Symbol(""), 0)
        assert isinstance(written_out, And)
        run = written_out
    if not run.parts:
        raise InputError(UNCLEAR)
    return (*members[:start], *run.parts, *with_runs(members[at + 2 :]))


def _indexed(term: Term) -> Name:
    if not isinstance(term, Name):
        raise InputError(UNCLEAR)
    stem, _, place = term.name.rpartition("_")
    if stem and len(place) == 1 and place.isalpha():
        return type(term)(stem, Symbol(place))
    return type(term)(stem, number(int(place))) if stem and place.isdecimal() and len(place) < 9 else term


def _follows(earlier: Term, later: Name) -> bool:
    place = getattr(later.index, "value", None)
    return place is not None and earlier == type(later)(f"{later.name}_{place - 1}")


def with_iterations(operator: str, members: Sequence[Term], join: Callable[..., Term]) -> Term:
    """A sum or product whose last member shows the pattern, and whose first members follow it."""
    if DOTS not in members:
        return join(*members)
    at = members.index(DOTS)
    last = members[at + 1] if at + 1 < len(members) else DOTS
    ends = [t for name in walk(last) if isinstance(name, Name | Relation) for t in sorted(free_symbols(name), key=repr)]
    index = next(symbol for name in "ijkml_" if (symbol := Symbol(name)) not in free_symbols(last))
    for end in dict.fromkeys(ends):
        body = substitute(last, {end: index})
        for shown in range(5):
            count = 0
            while count < at and _tidy(instantiate(body, index, shown - count)) == _tidy(members[at - 1 - count]):
                count += 1
            if count:
                iterated = Iterated(operator, body, index, Span(number(shown - count + 1), end))
                return with_iterations(operator, [*members[: at - count], iterated, *members[at + 2 :]], join)
    return with_iterations(operator, _counted_out(members, at), join)


def _counted_out(members: Sequence[Term], dots: int) -> list[Term]:
    """`365 × 364 × … × 343`: the numbers that change go up or down by one from each member to the next."""
    if not 0 < dots < len(members) - 1:
        raise InputError(UNCLEAR)
    first, last = members[dots - 1], members[dots + 1]
    starts, ends = (_numbers(member) for member in (first, last))
    gaps = [end - start for start, end in zip(starts, ends, strict=False)]
    count = int(max(map(abs, gaps), default=0))

    def member(place: int) -> Term:
        return _with_numbers(first, (start + gap * place / count for start, gap in zip(starts, gaps, strict=True)))

    regular = len(starts) == len(ends) and 0 < count <= MOST_MEMBERS and {abs(gap) for gap in gaps} <= {0, count}
    # One member and a last one, as in 2 + ... + 10, do not show the step, unless they count something.
    shown = regular and (member(-1) == members[dots - 2] if dots > 1 else contains(first, Probability))
    if not shown or member(count) != last:
        raise InputError(UNCLEAR)
    return [*members[:dots], *map(member, range(1, count)), *members[dots + 1 :]]


def _numbers(term: Term) -> list[Fraction]:
    return [part.value for part in walk(term) if isinstance(part, Number) and not part.spelling]


def _with_numbers(term: Term, values: Iterator[Fraction]) -> Term:
    """With its whole numbers replaced in turn."""
    if isinstance(term, Number) and not term.spelling:
        return number(next(values))
    return map_children(term, lambda child: _with_numbers(child, values))


def _tidy(term: Term) -> Term:
    """Without the brackets and the bar that a short or empty run leaves behind."""
    term = map_children(term, _tidy)
    if isinstance(term, Probability) and term.given == And(()):
        return Probability(term.event)
    return both(*term.parts) if isinstance(term, And) else term
