"""Terms that are said in words: as the language spells them, and as a sentence in each reader's language."""

from __future__ import annotations

from msgspec.structs import replace

from symprob.terms.build import both, conjuncts, lower, negate
from symprob.terms.nodes import (
    AllDifferent,
    Count,
    Draws,
    Relation,
    Run,
    Span,
    Statistic,
    Term,
    Values,
    Variable,
)
from symprob.terms.statements import (
    ConditionalTable,
    Density,
    Disjoint,
    Distributed,
    ForEach,
    Implies,
    Independent,
    Joint,
    Let,
    Network,
    Partition,
)
from symprob.terms.tree import is_event, substitute
from symprob.terms.wording import Phrase, Sentence

PLAIN = "plain"
"""In place of a reader's language: the symprob language itself."""


class Listed(Term, frozen=True):
    """Members with commas between them, and what follows their bar. Only the printer meets one."""

    members: tuple[Term, ...]
    given: tuple[Term, ...] = ()


class Wording(Phrase, frozen=True):
    """A phrase that the symprob language has too."""

    plain: str


def _wording(plain: str, en: str, ru: str, zh: str) -> Wording:
    return Wording(en, ru, zh, plain)


COUNTS = {
    "at least": _wording("at least {k} of ({a})", "at least {k} of {a}", "хотя бы {k} из {a}", "{a} 中至少 {k} 个发生"),
    "at most": _wording("at most {k} of ({a})", "at most {k} of {a}", "не более {k} из {a}", "{a} 中至多 {k} 个发生"),
    "exactly": _wording("exactly {k} of ({a})", "exactly {k} of {a}", "ровно {k} из {a}", "{a} 中恰有 {k} 个发生"),
}
DIFFERENT = _wording("all different ({a})", "{a} all differ", "{a} все различны", "{a} 互不相同")
DRAWS = _wording(
    "draws from {urn}",
    "draws without replacement from {urn}",
    "выбор без возвращения из {urn}",
    "从 {urn} 中不放回抽取",
)
INDEPENDENT = _wording("independent {a}", "{a} are independent", "{a} независимы", "{a} 相互独立")
PAIRWISE = _wording(
    "pairwise independent {a}", "{a} are pairwise independent", "{a} попарно независимы", "{a} 两两独立"
)
GIVEN = _wording("{it} given {a}", "{it} given {a}", "{it} при условии {a}", "在 {a} 的条件下，{it}")
WHETHER = _wording(
    "{it} given whether {a}",
    "{it} given each outcome of {a}",
    "{it} при каждом исходе {a}",
    "给定 {a} 的每种结果，{it}",
)
EITHER_WAY = Phrase(
    "{it} given {a}, and given {b}",
    "{it} как при условии {a}, так и при условии {b}",
    "在 {a} 和 {b} 的条件下，{it}",
)
AND = Phrase("{a} and {b}", "{a} и {b}", "{a} 与 {b}")
COMMA = Phrase("{a}, {b}", "{a}, {b}", "{a}、{b}")
AS_IT_IS = _wording("{it}", "{it}", "{it}", "{it}")
AND_WHETHER = _wording(
    "{it} given whether {a}", "{it} and each outcome of {a}", "{it} и каждом исходе {a}", "给定 {a} 的每种结果，{it}"
)
DISJOINT = _wording("disjoint {a}", "{a} are mutually exclusive", "{a} попарно несовместны", "{a} 互不相容")
TWO_DISJOINT = replace(DISJOINT, ru="{a} несовместны")
PARTITION = _wording(
    "partition {a}", "{a} form a partition", "{a} образуют полную группу событий", "{a} 构成完备事件组"
)
IMPLIES = _wording("{a} implies {b}", "{a} implies {b}", "{a} влечёт {b}", "{a} 发生则 {b} 必发生")
LET = _wording("let {a} = {b}", "{a} stands for {b}", "{a} обозначает {b}", "{a} 表示 {b}")
FOR = _wording("{it} for {a}", "{it} for {a}", "{it} при {a}", "{it}，其中 {a}")
IID = _wording("{a} ~ iid {b}", "{it}, independently", "{it}, независимо", "{it}，相互独立")
DENSITY = _wording("density {a} {sign} {b}", "{it}", "{it}", "{it}")
DATA = _wording("data {file}", "data on {a} from {file}", "данные о {a} из файла {file}", "{a} 的数据取自 {file}")
TABLE = _wording("{kind} {a}", "the table of {a}", "таблица для {a}", "{a} 的表")
NETWORK = _wording("network {a}", "the network {a}", "байесовская сеть {a}", "贝叶斯网络 {a}")


def said(term: Term, language: str) -> Sentence | None:
    """The term as words around simpler terms, or None if it is mathematics throughout."""
    match term:
        case Count(kind, count, events):
            return COUNTS[kind](k=count, a=Listed(events) if language == PLAIN else Values(events))
        case AllDifferent(variables):
            return DIFFERENT(a=Listed(variables))
        case Draws(urn):
            return DRAWS(urn=urn)
        case Independent():
            return _independence(term, language)
        case Disjoint((_, _) as pair) if Run not in map(type, pair):
            return TWO_DISJOINT(a=_members(pair, language))
        case Disjoint(events) | Partition(events):
            return (DISJOINT if isinstance(term, Disjoint) else PARTITION)(a=_members(events, language))
        case Implies(cause, effect):
            return IMPLIES(a=cause, b=effect)
        case Let(named):
            return LET(a=named, b=named.definition)
        case ForEach(statement, index, domain):
            over = Relation(index, "=" if isinstance(domain, Span) else "in", domain)
            return FOR(it=said(statement, language) or statement, a=over)
        case Distributed() | Density():
            return _distribution(term, language)
        case Joint() | Network() | ConditionalTable():
            return _source(term, language)
    return None


def _members(members: tuple[Term, ...], language: str) -> Term | Sentence:
    """A short list reads `A, B and C`."""
    if language == PLAIN or not 1 < len(members) <= 5:
        return Listed(members)
    listed: Term | Sentence = members[0]
    for member in members[1:-1]:
        listed = COMMA(a=listed, b=member)
    return AND(a=listed, b=members[-1])


def _independence(term: Independent, language: str) -> Sentence:
    text = (PAIRWISE if term.pairwise else INDEPENDENT)(a=_members(term.members, language))
    match term.whether:
        case (event,) if language != PLAIN and is_event(event) and not isinstance(event, Run):
            return EITHER_WAY(it=text, a=both(term.given, event), b=both(term.given, negate(event)))
        case names if language != PLAIN and names and not any(map(is_event, names)):
            return GIVEN(it=text, a=Listed((*conjuncts(term.given), *names)))
    text = GIVEN(it=text, a=term.given) if term.given else text
    whether = AND_WHETHER if term.given else WHETHER
    return whether(it=text, a=Listed(term.whether)) if term.whether else text


def _distribution(term: Distributed | Density, language: str) -> Sentence:
    given = (*term.parents, *filter(None, [term.given]))
    left = Listed(term.variables, given)
    if isinstance(term, Distributed):
        relation = Relation(left, "~", term.distribution)
        return IID(a=left, b=term.distribution, it=relation) if term.iid else AS_IT_IS(it=relation)
    sign = "∝" if term.proportional else "="
    names = () if language == PLAIN else (*term.variables, *term.parents)
    symbols: dict[Term, Term] = {name: lower(name) for name in names if isinstance(name, Variable)}
    formula, region = term.formula, term.region
    if symbols:
        formula, region = substitute(formula, symbols), region and substitute(region, symbols)
    relation = Relation(Statistic("density", term.variables, Listed(given) if given else None), sign, formula)
    text = DENSITY(a=left, sign=sign, b=formula, it=relation)
    return FOR(it=text, a=Listed((region,))) if region else text


def _source(term: Joint | Network | ConditionalTable, language: str) -> Sentence:
    """A table's or a file's heading. The cells of a table are no part of a line of text."""
    if isinstance(term, ConditionalTable):
        return TABLE(kind="table", a=Listed((term.variable,), term.parents))
    file = f'"{term.file}"' if language == PLAIN else term.file
    if isinstance(term, Network):
        if term.file:
            return NETWORK(a=file)
        families = zip(term.nodes, term.parents, strict=True)
        edges = [Relation(parent, "->", node) for node, parents in families for parent in parents]
        linked = {end for edge in edges for end in (edge.left, edge.right)}
        return NETWORK(a=Listed((*edges, *(node for node in term.nodes if node not in linked))))
    variables = term.variables
    if term.file:
        return DATA(a=Listed(variables), file=file + " skip empty" * (term.skip_empty and language == PLAIN))
    return TABLE(kind=term.kind, a=Listed(variables))
