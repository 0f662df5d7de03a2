"""The catalogue of mistakes. A mistake makes slips, never relations, so the kernel has no way to take one for a law."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from symprob.marking import slips
from symprob.marking.moves import Moves
from symprob.marking.quantities import as_density, as_probability, kind_of
from symprob.marking.slips import Slip
from symprob.marking.verdicts import Diagnosis
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Record, Term
from symprob.terms.wording import Phrase


class Mistake(Record, frozen=True):
    """`ways` has, for each kind of quantity, the slips that make it. One that is about numbers alone has none."""

    name: str
    title: Phrase
    explanation: Phrase
    ways: Mapping[str, Callable[[Any, Moves], Iterator[Slip]]] = {}

    def made(self, meant: Term, written: Term, *about: Term) -> Diagnosis:
        return Diagnosis(self.name, self.explanation(meant=meant, written=written, about=about))

    def slips(self, meant: Term, moves: Moves) -> Iterator[Slip]:
        """A density is open to the same slips as a probability, but for those that need its complement."""
        kind = kind_of(meant)
        if kind in self.ways:
            yield from self.ways[kind](meant, moves)
        elif kind == "density" and self.name in (TRANSPOSED.name, JOINT.name, INDEPENDENCE.name, BASE_RATE.name):
            for slip in self.ways["P"](as_probability(meant), moves):
                written, right, *about = map(as_density, (slip.written, slip.right, *slip.about))
                if written and right:
                    yield Slip(written, right, tuple(filter(None, about)))


TRANSPOSED = Mistake(
    "transposed-conditional",
    Phrase("transposed conditional", "перепутаны событие и условие", "条件与事件颠倒"),
    Phrase(
        "{written} was used for {meant}. The two sides of the bar cannot be swapped; Bayes' theorem links the two.",
        "Вместо {meant} взято {written}. Событие и условие нельзя менять местами: их связывает формула Байеса.",
        "把 {written} 当成了 {meant}。竖线两边不能互换，二者要通过贝叶斯公式转换。",
    ),
    {"P": slips.transposed},
)
JOINT = Mistake(
    "joint-for-conditional",
    Phrase("joint for conditional", "совместная вероятность вместо условной", "混淆联合概率与条件概率"),
    Phrase(
        "{written} was used for {meant}. A joint and a conditional probability differ by the factor {about}.",
        "Вместо {meant} взято {written}. Совместная и условная вероятности отличаются множителем {about}.",
        "把 {written} 当成了 {meant}。联合概率与条件概率相差一个因子 {about}。",
    ),
    {"P": slips.joint_for_conditional},
)
INDEPENDENCE = Mistake(
    "assumed-independence",
    Phrase("assumed independence", "необоснованная независимость", "误用独立性"),
    Phrase(
        "{written} was used for {meant}. That assumes that {about}, which does not follow from the facts.",
        "Вместо {meant} взято {written}. Так можно, если {about}, но из условия это не следует.",
        "把 {written} 当成了 {meant}。这要求 {about}，而已知条件推不出这一点。",
    ),
    {"P": slips.factorised, "odds": slips.unconditioned, "E": slips.mean_factorised, "Var": slips.variances_added},
)
DISJOINT = Mistake(
    "assumed-disjoint",
    Phrase("assumed disjoint", "необоснованная несовместность", "误用互斥性"),
    Phrase(
        "{written} was used for {meant}. That assumes that {about}; otherwise the overlap is counted twice.",
        "Вместо {meant} взято {written}. Так можно, если {about}; иначе пересечение учтено дважды.",
        "把 {written} 当成了 {meant}。这要求 {about}，否则交集会被重复计算。",
    ),
    {"P": slips.added},
)
COMPLEMENTED_CONDITION = Mistake(
    "complemented-condition",
    Phrase("complemented condition", "дополнение взято к условию", "对条件取补"),
    Phrase(
        "{written} was used for {meant}. Taking from 1 negates the event and keeps the condition: it gives {about}.",
        "Вместо {meant} взято {written}. Вычитание из 1 отрицает событие, а не условие: получается {about}.",
        "把 {written} 当成了 {meant}。用 1 去减否定的是事件而不是条件，得到的是 {about}。",
    ),
    {"P": slips.complemented_condition},
)
COMPLEMENTED_JOINT = Mistake(
    "complemented-joint",
    Phrase("complemented joint", "дополнение взято ко всему произведению", "对整个交事件取补"),
    Phrase(
        "{written} was used for {meant}. Taking from 1 negates the joint event as a whole: it gives {about}.",
        "Вместо {meant} взято {written}. Вычитание из 1 отрицает всё произведение событий: получается {about}.",
        "把 {written} 当成了 {meant}。用 1 去减否定的是整个交事件，得到的是 {about}。",
    ),
    {"P": slips.complemented_joint},
)
BASE_RATE = Mistake(
    "base-rate-neglect",
    Phrase("base rate neglected", "не учтена априорная вероятность", "忽略先验概率"),
    Phrase(
        "{written} was used for {meant}. That leaves out the prior {about}, by which the evidence must be weighted.",
        "Вместо {meant} взято {written}. Потерян априорный множитель {about}, без которого формула Байеса неверна.",
        "把 {written} 当成了 {meant}。这漏掉了先验 {about}，贝叶斯公式必须乘上它。",
    ),
    {"P": slips.without_prior, "odds": slips.without_prior_odds},
)
MISSING_CASE = Mistake(
    "missing-case",
    Phrase("missing case", "пропущена гипотеза", "遗漏情形"),
    Phrase(
        "{written} was used for {meant}. Every case must be counted, and this leaves out {about}.",
        "Вместо {meant} взято {written}. Учесть нужно все гипотезы, а здесь нет {about}.",
        "把 {written} 当成了 {meant}。必须计入所有情形，这里漏掉了 {about}。",
    ),
    {"P": slips.missing_case, "E": slips.missing_case},
)
UNWEIGHTED = Mistake(
    "unweighted-cases",
    Phrase("unweighted cases", "гипотезы без весов", "各情形未加权"),
    Phrase(
        "{written} was used for {meant}. Each case must be weighted by its own probability: {about}.",
        "Вместо {meant} взято {written}. Каждое слагаемое нужно умножить на вероятность его гипотезы: {about}.",
        "把 {written} 当成了 {meant}。每种情形都要乘以它自身的概率：{about}。",
    ),
    {"P": slips.unweighted, "E": slips.unweighted},
)
ODDS = Mistake(
    "odds-for-probability",
    Phrase("odds for probability", "перепутаны шансы и вероятность", "混淆几率与概率"),
    Phrase(
        "{written} was used for {meant}. Odds set an event against its opposite, a probability against all outcomes.",
        "Вместо {meant} взято {written}. Шансы сравнивают событие с противоположным, вероятность — со всеми исходами.",
        "把 {written} 当成了 {meant}。几率是事件与其对立事件之比，概率是事件与全部结果之比。",
    ),
    {"P": slips.odds_for_probability, "odds": slips.probability_for_odds},
)
MISCOPIED = Mistake(
    "miscopied-given",
    Phrase("miscopied value", "подставлено не то число", "代入数值有误"),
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
TOO_COARSE = replace(
    ROUNDING,
    explanation=Phrase(
        "{written} is too coarse to stand for {meant} here. Keep more digits, as in {about}.",
        "{written} — слишком грубое приближение для {meant}. Сохраните больше знаков, например {about}.",
        "在这里用 {written} 表示 {meant} 过于粗略，应多保留几位，例如 {about}。",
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


def all_slips(meant: Term, moves: Moves) -> Iterator[tuple[Mistake, Slip]]:
    """Every slip that the catalogue can make on one quantity."""
    for mistake in CATALOGUE:
        with suppress(GaveUp):  # An event may have too many outcomes for one mistake, and not for the next.
            yield from ((mistake, slip) for slip in mistake.slips(meant, moves))
