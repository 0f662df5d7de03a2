"""Cancelling what a reader would cancel at sight."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.algebra.evaluate import constant
from symprob.algebra.iterated import factors, is_endless, length, quotient
from symprob.algebra.tidy import opposite, summands, tidy
from symprob.derive.numbers import in_decimals, spelt
from symprob.derive.prove.setting import Setting, probabilities
from symprob.terms.build import add, multiply
from symprob.terms.nodes import Iterated, Negative, Number, Power, Probability, Product, Ratio, Span, Sum, Term
from symprob.terms.tree import free_symbols, map_children, substitute, walk


def cleaned(setting: Setting, line: Term) -> Term:
    """The line itself, unless cancelling leaves fewer numbers and probabilities in it."""
    if (value := constant(line)) is not None:
        return line if isinstance(line, Number) else spelt(value, in_decimals([line]))
    uniform = substitute(line, {atom: setting.P(atom.event, atom.given) for atom in probabilities(line)})
    shorter = _cancelled(tidy(uniform))
    return shorter if (_length(shorter), _summed(shorter)) < (_length(line), _summed(line)) else line


def _cancelled(term: Term) -> Term:
    if isinstance(term, Iterated):
        return _constants_outside(replace(term, body=_cancelled(tidy(term.body))))
    if not isinstance(term, Sum | Product | Ratio | Negative):
        return term
    inner = map_children(term, _cancelled)
    if isinstance(inner, Sum):
        kept: list[Term] = []
        for part in summands(inner):
            if opposite(part) in kept:
                kept.remove(opposite(part))
            else:
                kept.append(part)
        inner = add(*kept)
    return inner if inner == term else tidy(inner)


def _constants_outside(term: Iterated) -> Term:
    pairs = factors(term.body)
    inside = [pair for pair in pairs if term.index in free_symbols(pair[0])]
    if not inside and isinstance(term.domain, Span) and not is_endless(term.domain):
        return (
            multiply(length(term.domain), term.body)
            if term.operator == "sum"
            else Power(term.body, length(term.domain))
        )
    if term.operator != "sum" or len(inside) in (0, len(pairs)):
        return term
    return quotient([*(pair for pair in pairs if pair not in inside), (replace(term, body=quotient(inside)), 1)])


def _summed(term: Term) -> int:
    """How much stands under sums and products."""
    return sum(len(list(walk(inner))) for inner in walk(term) if isinstance(inner, Iterated))


def _length(term: Term) -> int:
    return sum(isinstance(inner, Probability | Number) for inner in walk(term)) - sum(
        isinstance(inner, Number) for atom in walk(term) if isinstance(atom, Probability) for inner in walk(atom)
    )
