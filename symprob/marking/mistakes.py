"""The catalogue of mistakes. A mistake makes slips, never relations, so the kernel has no way to take one for a law."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from symprob.marking.moves import Moves, definition_of, splits
from symprob.marking.verdicts import Diagnosis
from symprob.terms.build import ONE, SURE, add, both, conjuncts, multiply, negate, number, subtract
from symprob.terms.build import probability as P
from symprob.terms.nodes import Odds, Or, Probability, Ratio, Record, Term
from symprob.terms.statements import Disjoint, Independent
from symprob.terms.wording import Phrase


class Slip(Record, frozen=True):
    """What a mistake writes for a quantity, and what is `right` in its place. Its sentence may be `about` a part."""

    written: Term
    right: Term
    about: tuple[Term, ...] = ()


Slips = Callable[[Probability | Odds, Moves], Iterator[Slip]]


class Mistake(Record, frozen=True):
    """`slips` lists the ways of making it on one quantity. Those that are about numbers alone have none."""

    name: str
    title: Phrase
    explanation: Phrase
    slips: Slips | None = None

    def made(self, meant: Term, written: Term, *about: Term) -> Diagnosis:
        return Diagnosis(self.name, self.explanation(meant=meant, written=written, about=about))


def _transposed(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        for evidence, rest in splits(meant.given):
            written = P(evidence, meant.event, rest)
            yield Slip(written, Ratio(multiply(written, P(meant.event, rest)), P(evidence, rest)))


def _joint(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        for evidence, rest in splits(meant.given):
            joint, divisor = P(both(meant.event, evidence), rest), P(evidence, rest)
            for written in (joint, multiply(P(evidence, meant.event, rest), P(meant.event, rest))):
                yield Slip(written, Ratio(written, divisor), (divisor,))
        for part, rest in _halves(meant.event):
            written, factor = P(part, rest, meant.given), P(rest, meant.given)
            yield Slip(written, multiply(written, factor), (factor,))


def _independence(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    event, given = meant.event, meant.given
    if isinstance(meant, Probability):
        each = conjuncts(definition_of(event))
        groups = [each] * (len(each) > 1) + [pair for pair in _halves(event) if len(each) > 2]
        for group in groups:
            right = multiply(*(P(part, *group[:i], given) for i, part in enumerate(group)))
            yield Slip(multiply(*(P(part, given) for part in group)), right, (Independent(group, given),))
    for dropped, rest in splits(given):
        others = P(event, rest).given
        yield Slip(type(meant)(event, others), meant, (Independent((event, dropped), others),))


def _disjoint(meant: Probability | Odds, moves: Moves) -> Iterator[Slip]:
    union = definition_of(meant.event)
    if isinstance(meant, Probability) and isinstance(union, Or) and len(union.parts) > 1:
        right = moves.instance("inclusion-exclusion", meant.given or SURE, *union.parts)
        yield Slip(add(*(P(part, meant.given) for part in union.parts)), right or meant, (Disjoint(union.parts),))


def _complemented_condition(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        for condition, rest in splits(meant.given):
            other = negate(condition)
            written = subtract(ONE, P(meant.event, other, rest))
            elsewhere = multiply(P(meant.event, other, rest), P(other, rest))
            right = Ratio(subtract(P(meant.event, rest), elsewhere), P(condition, rest))
            yield Slip(written, right, (P(negate(meant.event), other, rest),))


def _complemented_joint(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    each = conjuncts(meant.event)
    if isinstance(meant, Probability) and len(each) > 1:
        for i, part in enumerate(each):
            joint = both(*each[:i], negate(part), *each[i + 1 :])
            right = subtract(P(both(*each[:i], *each[i + 1 :]), meant.given), P(joint, meant.given))
            yield Slip(subtract(ONE, P(joint, meant.given)), right, (P(negate(joint), meant.given),))
        opposites = tuple(map(negate, each))
        right = subtract(ONE, P(Or(opposites), meant.given))
        joint = both(*opposites)
        yield Slip(subtract(ONE, P(joint, meant.given)), right, (P(negate(joint), meant.given),))


def _base_rate(meant: Probability | Odds, moves: Moves) -> Iterator[Slip]:
    hypothesis = meant.event
    for evidence, rest in splits(meant.given):
        likelihood, prior = P(evidence, hypothesis, rest), P(hypothesis, rest)
        if isinstance(meant, Odds):
            ratio, odds = Ratio(likelihood, P(evidence, negate(hypothesis), rest)), Odds(hypothesis, prior.given)
            yield Slip(ratio, multiply(ratio, odds), (odds,))
            continue
        joint = multiply(likelihood, prior)
        yield Slip(Ratio(likelihood, P(evidence, rest)), Ratio(joint, P(evidence, rest)), (prior,))
        for cases in moves.rivals(hypothesis):
            total = _weighted(evidence, cases, rest)
            for divisor in (add(*(P(evidence, case, rest) for case in cases)), total):
                yield Slip(Ratio(likelihood, divisor), Ratio(joint, total), (prior,))


def _missing_case(meant: Probability | Odds, moves: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        event, given = meant.event, meant.given
        for evidence, rest in splits(given):
            joint, rivals = _weighted(evidence, (event,), rest), (event, negate(event))
            written, right = (Ratio(joint, _weighted(evidence, kept, rest)) for kept in (rivals[1:], rivals))
            yield Slip(written, right, (event,))
        for cases in moves.partitions(event, given):
            for size in (len(cases) - 1, *range(1, len(cases) - 1 if len(cases) <= 4 else 2)):
                for kept in combinations(cases, size):
                    missing = tuple(case for case in cases if case not in kept)
                    for total in (_weighted, _split):
                        yield Slip(total(event, kept, given), total(event, cases, given), missing)


def _unweighted(meant: Probability | Odds, moves: Moves) -> Iterator[Slip]:
    if isinstance(meant, Probability):
        event, given = meant.event, meant.given
        for cases in moves.partitions(event, given):
            added, weights = add(*(P(event, case, given) for case in cases)), tuple(P(case, given) for case in cases)
            for written in (added, Ratio(added, number(len(cases)))):
                yield Slip(written, _weighted(event, cases, given), weights)


def _odds(meant: Probability | Odds, _: Moves) -> Iterator[Slip]:
    event, given = meant.event, meant.given
    chance, odds = Probability(event, given), Odds(event, given)
    if isinstance(meant, Odds):
        yield Slip(chance, Ratio(chance, subtract(ONE, chance)))
    else:
        yield Slip(odds, Ratio(odds, add(ONE, odds)))


def _halves(event: Term) -> list[tuple[Term, Term]]:
    """A conjunction as one part and the others, both ways round."""
    return list(dict.fromkeys(pair for a, b in splits(definition_of(event))[1:] for pair in ((a, b), (b, a))))


def _weighted(event: Term, cases: tuple[Term, ...], given: Term | None) -> Term:
    return add(*(multiply(P(event, case, given), P(case, given)) for case in cases))


def _split(event: Term, cases: tuple[Term, ...], given: Term | None) -> Term:
    return add(*(P(both(event, case), given) for case in cases))


TRANSPOSED = Mistake(
    "transposed-conditional",
    Phrase("transposed conditional", "перепутаны событие и условие", "条件与事件颠倒"),
    Phrase(
        "{written} was used for {meant}. The two sides of the bar cannot be swapped; Bayes' theorem links the two.",
        "Вместо {meant} взято {written}. Событие и условие нельзя менять местами: их связывает формула Байеса.",
        "把 {written} 当成了 {meant}。竖线两边不能互换，二者要通过贝叶斯公式转换。",
    ),
    _transposed,
)
JOINT = Mistake(
    "joint-for-conditional",
    Phrase("joint for conditional", "совместная вероятность вместо условной", "混淆联合概率与条件概率"),
    Phrase(
        "{written} was used for {meant}. A joint and a conditional probability differ by the factor {about}.",
        "Вместо {meant} взято {written}. Совместная и условная вероятности отличаются множителем {about}.",
        "把 {written} 当成了 {meant}。联合概率与条件概率相差一个因子 {about}。",
    ),
    _joint,
)
INDEPENDENCE = Mistake(
    "assumed-independence",
    Phrase("assumed independence", "необоснованная независимость", "误用独立性"),
    Phrase(
        "{written} was used for {meant}. That assumes that {about}, which does not follow from the facts.",
        "Вместо {meant} взято {written}. Так можно, если {about}, но из условия это не следует.",
        "把 {written} 当成了 {meant}。这要求{about}，而已知条件推不出这一点。",
    ),
    _independence,
)
DISJOINT = Mistake(
    "assumed-disjoint",
    Phrase("assumed disjoint", "необоснованная несовместность", "误用互斥性"),
    Phrase(
        "{written} was used for {meant}. That assumes that {about}; otherwise the overlap is counted twice.",
        "Вместо {meant} взято {written}. Так можно, если {about}; иначе пересечение учтено дважды.",
        "把 {written} 当成了 {meant}。这要求{about}，否则交集会被重复计算。",
    ),
    _disjoint,
)
COMPLEMENTED_CONDITION = Mistake(
    "complemented-condition",
    Phrase("complemented condition", "дополнение взято к условию", "对条件取补"),
    Phrase(
        "{written} was used for {meant}. Taking from 1 negates the event and keeps the condition: it gives {about}.",
        "Вместо {meant} взято {written}. Вычитание из 1 отрицает событие, а не условие: получается {about}.",
        "把 {written} 当成了 {meant}。用 1 去减否定的是事件而不是条件，得到的是 {about}。",
    ),
    _complemented_condition,
)
COMPLEMENTED_JOINT = Mistake(
    "complemented-joint",
    Phrase("complemented joint", "дополнение взято ко всему произведению", "对整个交事件取补"),
    Phrase(
        "{written} was used for {meant}. Taking from 1 negates the joint event as a whole: it gives {about}.",
        "Вместо {meant} взято {written}. Вычитание из 1 отрицает всё произведение событий: получается {about}.",
        "把 {written} 当成了 {meant}。用 1 去减否定的是整个交事件，得到的是 {about}。",
    ),
    _complemented_joint,
)
BASE_RATE = Mistake(
    "base-rate-neglect",
    Phrase("base rate neglected", "не учтена априорная вероятность", "忽略先验概率"),
    Phrase(
        "{written} was used for {meant}. That leaves out the prior {about}, by which the evidence must be weighted.",
        "Вместо {meant} взято {written}. Потерян априорный множитель {about}, без которого формула Байеса неверна.",
        "把 {written} 当成了 {meant}。这漏掉了先验 {about}，贝叶斯公式必须乘上它。",
    ),
    _base_rate,
)
MISSING_CASE = Mistake(
    "missing-case",
    Phrase("missing case", "пропущена гипотеза", "遗漏情形"),
    Phrase(
        "{written} was used for {meant}. Total probability needs every case, and this leaves out {about}.",
        "Вместо {meant} взято {written}. В формулу полной вероятности входят все гипотезы, а здесь нет {about}.",
        "把 {written} 当成了 {meant}。全概率公式要包括所有情形，这里漏掉了 {about}。",
    ),
    _missing_case,
)
UNWEIGHTED = Mistake(
    "unweighted-cases",
    Phrase("unweighted cases", "гипотезы без весов", "各情形未加权"),
    Phrase(
        "{written} was used for {meant}. Each case must be weighted by its own probability: {about}.",
        "Вместо {meant} взято {written}. Каждое слагаемое нужно умножить на вероятность его гипотезы: {about}.",
        "把 {written} 当成了 {meant}。每种情形都要乘以它自身的概率：{about}。",
    ),
    _unweighted,
)
ODDS = Mistake(
    "odds-for-probability",
    Phrase("odds for probability", "перепутаны шансы и вероятность", "混淆几率与概率"),
    Phrase(
        "{written} was used for {meant}. Odds set an event against its opposite, a probability against all outcomes.",
        "Вместо {meant} взято {written}. Шансы сравнивают событие с противоположным, вероятность — со всеми исходами.",
        "把 {written} 当成了 {meant}。几率是事件与其对立事件之比，概率是事件与全部结果之比。",
    ),
    _odds,
)
MISCOPIED = Mistake(
    "miscopied-given",
    Phrase("wrong value put in", "подставлено не то число", "代入数值有误"),
    Phrase(
        "{written} was put in for {meant}, which is {about}.",
        "Вместо {meant} подставлено {written}, а нужно {about}.",
        "给 {meant} 代入了 {written}，而它应为 {about}。",
    ),
)
ARITHMETIC = Mistake(
    "arithmetic",
    Phrase("arithmetic", "ошибка в вычислениях", "计算错误"),
    Phrase(
        "{meant} comes to {about}, not {written}.",
        "{meant} равно {about}, а не {written}.",
        "{meant} 等于 {about}，而不是 {written}。",
    ),
)
ROUNDING = Mistake(
    "rounding",
    Phrase("rounding", "ошибка округления", "舍入错误"),
    Phrase(
        "{meant} rounds to {about}, not {written}. Round to the nearest, and keep more digits until the last step.",
        "{meant} округляется до {about}, а не до {written}. Округляйте до ближайшего и сохраняйте запасные знаки.",
        "{meant} 应舍入为 {about}，而不是 {written}。应当四舍五入，并在最后一步之前多保留几位。",
    ),
)

CATALOGUE = (
    TRANSPOSED,
    JOINT,
    INDEPENDENCE,
    DISJOINT,
    COMPLEMENTED_CONDITION,
    COMPLEMENTED_JOINT,
    BASE_RATE,
    MISSING_CASE,
    UNWEIGHTED,
    ODDS,
    MISCOPIED,
    ARITHMETIC,
    ROUNDING,
)
MISTAKES = {mistake.name: mistake for mistake in CATALOGUE}


def slips(meant: Term, moves: Moves) -> Iterator[tuple[Mistake, Slip]]:
    """Every slip that the catalogue can make on one quantity."""
    if isinstance(meant, Probability | Odds):
        for mistake in CATALOGUE:
            for slip in mistake.slips(meant, moves) if mistake.slips else ():
                yield mistake, slip
