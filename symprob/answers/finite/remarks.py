"""What is said beside a derivation: the rows used, the outcomes counted, a Bayes table, a path in the graph."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import prod

from symprob.algebra.evaluate import constant
from symprob.algebra.graphs import ancestors, open_path
from symprob.answers.verdicts import Table
from symprob.derivation.finite.planner import Planner
from symprob.derivation.finite.survey import above
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.trials import MOST_LISTED, equally_likely, favourable
from symprob.kernel.finite.variables import has_value, value_at
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.independence import fixed_by
from symprob.kernel.proof import Proof
from symprob.terms.build import SURE, both, conjuncts, multiply, value_term
from symprob.terms.build import probability as P
from symprob.terms.nodes import Do, Probability, Statistic, Term, Variable, Weights
from symprob.terms.numbers import in_decimals, spelt
from symprob.terms.spelling.statements import Listed
from symprob.terms.statements import ConditionalTable, Independent, Joint
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase, Sentence, Slot

MOST_SHOWN = 12
ALL_ROWS = Phrase(
    "All {used} rows of {file} were used.",
    "Использованы все строки файла {file}: {used}.",
    "使用了 {file} 的全部 {used} 行。",
)
SOME_ROWS = Phrase(
    "{used} of the {rows} rows of {file} were used; the rest have an empty cell in a column of the question.",
    "Использовано строк файла {file}: {used} из {rows}; в остальных пуста ячейка одного из нужных столбцов.",
    "使用了 {file} 的 {rows} 行中的 {used} 行；其余各行在问题涉及的列中有空单元格。",
)
RESCALED = Phrase(
    "Rows of {variables} in the network file summed to within 0.000001 of 1, and were rescaled to sum to 1.",
    "В файле сети строки для {variables} давали в сумме 1 лишь с точностью до 0,000001 и были нормированы.",
    "网络文件中 {variables} 的某些行之和与 1 相差不超过 0.000001，已将其归一化。",
)
OUTCOMES = Phrase(
    "Of the {size} equally likely outcomes of ({names}), {event} holds for {outcomes}.",
    "Число равновозможных исходов ({names}) равно {size}. Событию {event} благоприятствуют: {outcomes}.",
    "在 ({names}) 的 {size} 个等可能结果中，使 {event} 成立的是 {outcomes}。",
)
OUTCOME = Phrase("({values})", "({values})", "({values})")
HEADINGS = (
    Phrase("prior", "априорная", "先验"),
    Phrase("likelihood", "правдоподобие", "似然"),
    Phrase("product", "произведение", "乘积"),
    Phrase("posterior", "апостериорная", "后验"),
)
TOTAL = Phrase("total", "сумма", "合计")
CUT = Phrase(
    "Setting {name} cuts the edges into it from {parents}.",
    "Вмешательство в {name} удаляет рёбра, ведущие в эту вершину из {parents}.",
    "对 {name} 的干预切断了从 {parents} 指向它的边。",
)
BLOCKED = Phrase(
    "In the network, every path between {members} is blocked given {given}.",
    "В сети все пути между {members} перекрыты при известных {given}.",
    "在网络中，{given} 阻断了 {members} 之间的所有路径。",
)
APART = Phrase(
    "In the network, no open path joins {members}.",
    "В сети нет открытого пути между {members}.",
    "在网络中，{members} 之间没有通路。",
)
AND = Phrase("{first} and {last}", "{first} и {last}", "{first} 和 {last}")
OPEN = Phrase(
    "In the network, the path {path} is open.", "В сети открыт путь {path}.", "在网络中，路径 {path} 未被阻断。"
)
FORWARDS, BACKWARDS = (Phrase(*[f"{{before}} {arrow} {{node}}"] * 3) for arrow in "→←")


def sources(hypotheses: Hypotheses, asked: Term) -> Iterator[Sentence]:
    """How the files that the question rests on were used, and what an intervention does to the graph."""
    names = ancestors(hypotheses.factorisation.structure.parents, random_names(asked))
    for table in hypotheses.claims:
        if isinstance(table, Joint) and table.file and any(name in names for name in table.variables):
            used = sum(table.repeats)
            yield (SOME_ROWS if table.skipped else ALL_ROWS)(used=used, rows=used + table.skipped, file=table.file)
    tables = (claim for claim in hypotheses.claims if isinstance(claim, ConditionalTable) and claim.rescaled)
    if rescaled := tuple(table.variable for table in tables if table.variable in names):
        yield RESCALED(variables=rescaled)
    done = random_names(*(part for part in conjuncts(getattr(asked, "given", None)) if isinstance(part, Do)))
    for network in hypotheses.networks:
        for node, parents in zip(network.nodes, network.parents, strict=True):
            if parents and node in done:
                yield CUT(name=node, parents=parents)


def counted(hypotheses: Hypotheses, proof: Proof) -> Iterator[Sentence]:
    """The favourable outcomes of each count in the last chain, where they are few."""
    rewrites = [r for step in proof.chains[-1].steps for r in step.rewrites if r.law == "equally-likely"]
    for quantity in (rewrite.target for rewrite in rewrites if len(rewrites) <= 2):
        space = equally_likely(hypotheses, quantity) if isinstance(quantity, Probability) else None
        if space and isinstance(quantity, Probability) and space.condition == SURE and len(space.ranges) > 1:
            ranges = dict(space.ranges)
            listed = prod(map(len, ranges.values())) <= MOST_LISTED and not conditions(quantity.event)
            if listed and 0 < space.count(quantity.event) <= MOST_SHOWN:
                found = favourable(ranges, both(quantity.event, space.allowed))
                outcomes = tuple(OUTCOME(values=Listed(tuple(map(value_term, values)))) for values in found)
                yield OUTCOMES(
                    size=space.count(SURE), names=Listed(tuple(ranges)), event=quantity.event, outcomes=outcomes
                )


def bayes_table(planner: Planner, asked: Term, proof: Proof) -> Iterator[Table]:
    """For the distribution of a variable, given evidence that comes after it."""
    if not (isinstance(asked, Statistic) and asked.name in ("distribution", "map") and asked.given):
        return
    variable, parts = asked.arguments[0], conjuncts(asked.given)
    posterior = next(
        (c.end for c in proof.chains if c.start == Statistic("distribution", (variable,), asked.given)), None
    )
    later = {part for part in parts if variable in above(planner, part)}
    evidence = both(*(part for part in parts if part in later))
    if not isinstance(posterior, Weights) or len(posterior.values) > MOST_SHOWN or evidence == SURE:
        return
    background = both(*(part for part in parts if part not in later))
    decimals = any(isinstance(claim, ConditionalTable) or in_decimals([claim]) for claim in planner.hypotheses.claims)
    rows: list[tuple[Term | Sentence | str, ...]] = [(variable, *(heading() for heading in HEADINGS))]

    def shown(term: Term) -> Term | str:
        found = planner.value(term)
        return "" if found is None else found if (value := constant(found)) is None else spelt(value, decimals)

    for value, weight in zip(posterior.values, posterior.weights, strict=True):
        case = has_value(variable, value_at(value, {})) if isinstance(variable, Variable) else value
        prior, likelihood = P(case, background), P(evidence, case, background)
        if not planner.null(both(case, background)):
            rows.append((value, *map(shown, (prior, likelihood, multiply(prior, likelihood))), weight))
    yield Table((*rows, (TOTAL(), value_term(1), "", shown(P(evidence, background)), value_term(1))))


def open_path_for(hypotheses: Hypotheses, claim: Independent) -> tuple[list[Term], list[Term]] | None:
    """A path between two members that is open, or else an empty one; and the nodes given. None if no graph can say."""
    groups = [random_names(member) for member in claim.members]
    fixed = [*random_names(*claim.whether), *filter(None, (fixed_by(hypotheses, p) for p in conjuncts(claim.given)))]
    parents = hypotheses.networks[0].graph if hypotheses.networks else {}
    if any(name not in parents for name in random_names(claim)) or set(random_names(claim.given)) - set(fixed):
        return None
    return next(filter(None, (open_path(parents, a, b, fixed) for a, b in combinations(groups, 2))), []), fixed


def paths(hypotheses: Hypotheses, claim: Independent, holds: bool) -> Iterator[Sentence]:
    """What the graph says of an independence: that every path is blocked, or one that is open."""
    if (found := open_path_for(hypotheses, claim)) is None:
        return
    (path, fixed), network = found, hypotheses.networks[0]
    if holds and not path:
        members = AND(first=claim.members[:-1], last=claim.members[-1])
        yield BLOCKED(given=tuple(fixed), members=members) if fixed else APART(members=members)
    elif path and not holds:
        text: Slot = path[0]
        for before, node in pairwise(path):
            forwards = before in network.parents[network.nodes.index(node)]
            text = (FORWARDS if forwards else BACKWARDS)(before=text, node=node)
        yield OPEN(path=text)
