"""When the facts leave a question open: how far open, two models that disagree, and what would settle it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from fractions import Fraction
from itertools import product

from symprob.algebra.evaluate import NotRational, constant
from symprob.answers.events.missing import Trying, independences, missing
from symprob.answers.events.refuted import reading, styled
from symprob.answers.verdicts import Table, Undetermined
from symprob.decide.bounds import Bounds
from symprob.decide.determinacy import open_at
from symprob.decide.model import Model
from symprob.decide.models import Models
from symprob.decide.smt import start_afresh
from symprob.decide.symbols import formula_bounds
from symprob.kernel.conditions import conditions
from symprob.kernel.finite.variables import has_value, range_of
from symprob.terms.build import ZERO, both, number
from symprob.terms.effort import optional
from symprob.terms.nodes import Name, Probability, Relation, Statistic, Term
from symprob.terms.problem import Find
from symprob.terms.tree import random_names
from symprob.terms.wording import Phrase, Sentence

STEPS = 8000
MOST_ROWS, MOST_NAMES = 16, 12
TWO_MODELS = Phrase(
    "Both of these models meet all the facts:", "Обе эти модели отвечают всем условиям:", "以下两个模型都满足全部条件："
)
MODEL = Phrase("model {number}", "модель {number}", "模型 {number}")
STRAY = Phrase("No fact mentions {name}.", "В условиях нет {name}.", "已知条件中没有出现 {name}。")
DID_YOU_MEAN = Phrase(
    "No fact mentions {name}. Did you mean {other}?",
    "В условиях нет {name}. Возможно, имелось в виду {other}?",
    "已知条件中没有出现 {name}。是否指 {other}？",
)


def undetermined(question: Find, models: Models, solve: Trying) -> Undetermined | None:
    """None if the facts do determine the value, as a number or as a function of their symbols."""
    start_afresh()
    term = question.expression
    if isinstance(term, Statistic) and term.name == "distribution":
        return _distribution(question, term, models)
    values = open_at(models, term)
    if values is None:
        return None
    bounds = Bounds(None, None, (None, None))
    with optional(STEPS):
        bounds = (formula_bounds(models, term) if values else models.bounds(term)) or bounds
    lower, upper = (bound and styled([(bound,)], models)[0][0] for bound in (bounds.lower, bounds.upper))
    strays = list(_strays(term, models))
    misspelt = any(note.phrase == DID_YOU_MEAN for note in strays)
    notes: list[Sentence | Table] = [*strays]
    with optional(STEPS):
        notes += [] if misspelt else _two_models(models, term, values, bounds)
    return Undetermined(
        question=question,
        lower=lower,
        upper=upper,
        attained=bounds.attained,
        values=bounds.values,
        missing=() if misspelt else missing(question, models, solve, values),
        notes=tuple(notes),
    )


def _distribution(question: Find, term: Statistic, models: Models) -> Undetermined | None:
    """A distribution is open when one of its probabilities is."""
    try:
        ways = [[has_value(each, value) for value in range_of(models.diagram.domains, each)] for each in term.arguments]
    except NotRational:
        return None
    chances = [Probability(both(*events), term.given) for events in product(*ways)]
    for chance in chances:
        if (values := open_at(models, chance)) is not None:
            notes: list[Sentence | Table] = []
            with optional(STEPS):
                notes += _two_models(models, chance, values, Bounds(None, None, (None, None)))
            return Undetermined(question=question, missing=independences(chances, models), notes=tuple(notes))
    return None


def _strays(term: Term, models: Models) -> Iterator[Sentence]:
    known = {name.name: name for name in random_names(*models.hypotheses.claims) if isinstance(name, Name)}
    folded = {spelling.casefold(): name for spelling, name in known.items()}
    for name in random_names(term) if known else ():
        if isinstance(name, Name) and name.name not in known:
            close = get_close_matches(name.name.casefold(), folded, n=1, cutoff=0.6)
            yield DID_YOU_MEAN(name=name, other=folded[close[0]]) if close else STRAY(name=name)


def _two_models(models: Models, term: Term, values: Mapping[Term, Fraction], bounds: Bounds) -> list[Sentence | Table]:
    """At the bounds, where they are numbers that are attained."""
    if len(random_names(term, *models.about([term]))) > MOST_NAMES:
        return []
    granted = [*conditions(term), *(Relation(symbol, "=", number(value)) for symbol, value in values.items())]
    pair: list[Model] = []
    answers: list[Term] = []
    for bound, attained in zip((bounds.lower, bounds.upper), bounds.attained, strict=True):
        wanted = [Relation(term, "=", bound)] if bound and attained and not values else []
        apart = (Relation(term, "!=", other) for other in (*answers, *([] if pair or wanted else _last(bounds))))
        model = models.example([*granted, *wanted, *apart], about=[term], brief=True)
        if model is None or (answer := model.value(term)) is None:
            return []
        pair.append(model)
        answers.append(answer)
    tables = [dict(model.quantities()) for model in pair]
    outcomes = sorted({outcome for model in pair for outcome in model.weights})
    quantities = dict.fromkeys([*pair[0].symbols, *(Probability(pair[0].event(outcome)) for outcome in outcomes)])
    if len(quantities) > MOST_ROWS:
        return []
    rows = [(each, *(table.get(each, ZERO) for table in tables)) for each in quantities if each != term]
    rows = [*styled(rows, models), *styled([(term, *answers)], models)]
    return [TWO_MODELS(), Table((("", MODEL(number=1), MODEL(number=2)), *rows)), *reading(pair)]


def _last(bounds: Bounds) -> list[Term]:
    """The value that is kept for the second model."""
    return [bounds.upper] if bounds.upper and bounds.attained[1] and constant(bounds.upper) is not None else []
