"""`diff(f, x)` and `argmax(f, x)` depend on f at other values of x, and `E[f(X)]` on every value of X.

What is done to f must therefore hold at those values too.
"""

from __future__ import annotations

from collections.abc import Iterator

from symprob.kernel.context import Context, need
from symprob.kernel.proof import Chain, Proof
from symprob.terms.build import INTEGERS, conjuncts, either, negate
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Call, Probability, Relation, Statistic, Symbol, Term, Variable
from symprob.terms.tree import children, contains, free_symbols, has_quantity, is_event, subterms
from symprob.terms.wording import Phrase

TIED = Phrase(
    "{variable} cannot vary by itself, since {equation}",
    "{variable} не может меняться независимо, так как {equation}",
    "由于 {equation}，{variable} 不能单独变动",
)
ONLY_WHERE = Phrase(
    "the function was worked out only where {condition}; give {variable} a range",
    "функция найдена только при {condition}; задайте область изменения {variable}",
    "该函数仅在 {condition} 时求出；请给出 {variable} 的取值范围",
)
NOT_ALWAYS = Phrase(
    "{quantity} was worked out only where {condition}",
    "величина {quantity} найдена только при {condition}",
    "{quantity} 仅在 {condition} 时求出",
)
IDENTITIES = {"algebra", "arithmetic"}


def check_binders(context: Context, proof: Proof) -> None:
    """Raises GaveUp or Rejected. The open conditions that a range meets are closed."""
    if context.open:
        _check_means(context, proof)
    lines = (line for chain in proof.chains for line in (chain.start, *(step.result for step in chain.steps)))
    calls = dict.fromkeys(call for line in lines if contains(line, Call) for call in _binders(line))
    if not calls:
        return
    conditions = [*context.open, *(statement for chain in proof.chains for statement in chain.supposing)]
    equations = [*_equations(context, proof), *filter(_ties_symbols, conditions)]
    for call in calls:
        for variable in _variables(call):
            for equation in (each for each in equations if variable in free_symbols(each)):
                raise GaveUp(TIED(variable=variable, equation=equation))
            for condition in (each for each in conditions if variable in free_symbols(each)):
                if not _leaves_room(context, call, condition):
                    raise GaveUp(ONLY_WHERE(condition=condition, variable=variable))
                if variable not in _free(context.goal) and not _is_integrality(condition):
                    context.open.pop(condition, None)
    for chain in proof.chains:
        chosen = _variables(chain.start) if _binders(chain.start)[:1] == [chain.start] else []
        left = _free(chain.end).intersection(chosen) - _free(chain.start)
        need(not left or is_event(chain.end), "a bound variable is left in a result that is no set of ties")


def _check_means(context: Context, proof: Proof) -> None:
    """A quantity that is given X may stand inside another only if no condition was put on the value of X."""
    outer = (part for chain in proof.chains for part in subterms(chain.start, Probability, Statistic))
    inner = {part for quantity in outer for part in subterms(quantity, Probability, Statistic)[1:]}
    for chain in (chain for chain in proof.chains if chain.start in inner):
        names = {symbol.name for symbol in context.functions[chain.conclusion] if isinstance(symbol, Symbol)}
        for condition in context.open:
            if any(symbol.name in names for symbol in free_symbols(condition)):
                raise GaveUp(NOT_ALWAYS(quantity=chain.start, condition=condition))


def _binders(term: Term) -> list[Call]:
    return [call for call in subterms(term, Call) if call.name in ("diff", "argmax", "argmin")]


def _variables(call: Term) -> list[Term]:
    over = children(call)[1]
    if isinstance(over, Relation):
        over = over.left
    variables = children(over) if isinstance(over, Call) and over.name == "tuple" else [over]
    need(all(isinstance(each, Symbol | Variable) for each in variables), "a bound variable has been rewritten")
    return variables


def _free(term: Term) -> set[Symbol]:
    """Its free symbols. A derivative is a function of its variable, and an optimum is not."""
    if isinstance(term, Symbol) or not _binders(term):
        return free_symbols(term)
    inside: set[Symbol] = set().union(*map(_free, children(term)))
    return inside.difference(_variables(term)) if isinstance(term, Call) and term.name[:3] == "arg" else inside


def _equations(context: Context, proof: Proof) -> Iterator[Term]:
    def is_identity(chain: Chain) -> bool:
        return all(rewrite.law in IDENTITIES for step in chain.steps for rewrite in step.rewrites)

    facts = (part for claim in context.hypotheses.claims for part in conjuncts(claim))
    lemmas = (chain.conclusion for chain in proof.chains if not is_identity(chain))
    return filter(_ties_symbols, (*facts, *lemmas))


def _ties_symbols(statement: Term) -> bool:
    plain = not (has_quantity(statement) or _binders(statement))
    return plain and isinstance(statement, Relation) and statement.operator == "="


def _leaves_room(context: Context, call: Call, condition: Term) -> bool:
    """A derivative needs the condition near each point, and an optimum all over its range.

    A choice that is compared with a count is among whole numbers, and the answer says so.
    """
    if call.name == "diff":
        return not any(part.operator in ("=", "in") for part in subterms(condition, Relation))
    limits = [each for each in call.arguments[1:] if isinstance(each, Relation) or each in call.arguments[2:]]
    return _is_integrality(condition) or bool(limits and context.oracle(either(*map(negate, limits), condition)))


def _is_integrality(condition: Term) -> bool:
    return isinstance(condition, Relation) and condition.right == INTEGERS
