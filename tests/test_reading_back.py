"""What symprob prints, it marks as correct; and a slip planted in it is found at its step."""

import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from homework import marked, summary

import symprob
from symprob.algebra.evaluate import evaluate, truth
from symprob.layout.blocks import Equations, Line, Style
from symprob.marking.quantities import parts, replaced_at
from symprob.render.latex import Article
from symprob.syntax.reader import read_problem
from symprob.terms.build import multiply, negate, number
from symprob.terms.nodes import Event, Number, Probability, Product, Ratio, Sum
from symprob.terms.problem import Notation
from symprob.terms.spelling import plain
from symprob.terms.tree import children

NAMES = [Event(name) for name in "ABC"]
SHAPES = [
    ("P(A); P(B | A); P(B | not A)", "P(A | B); P(B); P(not A | not B); odds(A | B); P(A or B)"),
    ("P(A); P(B); P(A or B)", "P(A and B); P(A | B); P(not A and not B); P(B | not A)"),
    ("P(B); P(A | B); P(A and not B)", "P(A); P(B | A); P(A or B)"),
    (
        "P(A); P(B | A); P(B | not A); P(C | A, B); P(C | A, not B); P(C | not A, B); P(C | not A, not B)",
        "P(A, B, C); P(C | A); P(A | B, C); P(C)",
    ),
]
OTHER_KINDS = [
    ("P(D) = p; P(T | D) = s; P(T | not D) = f", "find P(D | T)"),
    ("P(A) = 0.9; P(B) = 0.8; P(C) = 0.7; independent A, B, C", "find P(A | A or B or C)"),
    ("partition A, B, C; P(A) = 0.5; P(B) = 0.3; P(F | A) = 1%; P(F | B) = 2%; P(F | C) = 4%", "find P(C | F)"),
    ("X, Y ~ iid Uniform{1..6}", "find P(X = 6 | X + Y >= 10)"),
    ("X, Y ~ iid Uniform{1..4}", "find Var(2 X + Y)"),
    ("Box ~ {red: 1/4, blue: 3/4}; N | red ~ Binomial(3, 1/2); N | blue ~ Binomial(3, 1/3)", "find P(red | N = 2)"),
    ("", "prove P(A | not B) = (P(A) - P(A and B)) / (1 - P(B))"),
    ("", "prove P(A and B) >= P(A) + P(B) - 1"),
]


class Population:
    """A hundred people, each with or without A, B and C."""

    def __init__(self, random):
        cuts = [0, *sorted(random.sample(range(1, 100), 7)), 100]
        outcomes = (dict(zip(NAMES, values, strict=True)) for values in product((True, False), repeat=3))
        self.groups = [(outcome, cuts[i + 1] - cuts[i]) for i, outcome in enumerate(outcomes)]

    def count(self, *events):
        return sum(size for outcome, size in self.groups if all(truth(e, outcome.get) for e in events if e))

    def value(self, term):
        try:
            return evaluate(term, lambda p: Fraction(self.count(p.event, p.given), self.count(p.given)))
        except ZeroDivisionError:
            return None


def question(text):
    return read_problem(text).parts[0].questions[0]


def exercise(seed):
    random = Random(seed)
    population, (given, asked) = Population(random), SHAPES[seed % len(SHAPES)]
    facts = "; ".join(f"{q} = {population.value(question(f'find {q}').expression)}" for q in given.split("; "))
    (answer,) = symprob.run(f"{facts}; find {random.choice(asked.split('; '))}")
    return random, population, facts, answer


def chains(answer):
    """The printed steps, joined up where one starts from the end of the last."""
    found = []
    for step in answer.steps:
        if not (found and found[-1][-1] == step.lhs):
            found.append([step.lhs])
        found[-1] += step.relation, step.rhs
    return found


def slips(line):
    for part in parts(line):
        if isinstance(part, Number):
            yield part, multiply(number(3), part)
        elif isinstance(part, Probability):
            yield part, Probability(negate(part.event), part.given)
            yield part, Probability(part.given or NAMES[0], part.event)
        elif isinstance(part, Sum | Product | Ratio):
            yield part, children(part)[0]


def spoilt(line, population, random):
    """The line with one slip that changes its value."""
    made = [replaced_at(line, [slip]) for slip in slips(line)]
    return random.choice([each for each in made if population.value(each) not in (None, population.value(line))])


@pytest.mark.parametrize("seed", range(40))
def test_a_derivation_is_correct_and_fails_at_a_planted_slip(seed):
    random, population, facts, answer = exercise(seed)
    assert answer.steps
    for chain in chains(answer):
        assert summary(marked(facts, " ".join(chain))) == "correct"
        step = random.randrange(1, len(chain) // 2 + 1)
        chain[2 * step] = plain(spoilt(question(f"find {chain[2 * step]}").expression, population, random))
        verdict = marked(facts, " ".join(chain))
        assert (verdict.status, verdict.first_wrong) == ("wrong", step), chain


@pytest.mark.parametrize(("facts", "asked"), OTHER_KINDS)
def test_other_kinds_of_derivation_are_correct(facts, asked):
    (answer,) = symprob.run(f"{facts}\n{asked}")
    assert answer.steps
    for chain in chains(answer):
        assert summary(marked(facts, " ".join(chain))) == "correct", chain


def statuses_in_latex(facts, answer):
    displayed = re.findall(r"\\begin\{align\*\}.*?\\end\{align\*\}", answer.latex(), re.DOTALL)
    return [symprob.check(chain, given=facts).status for chain in displayed]


@pytest.mark.parametrize("seed", range(12))
def test_a_derivation_is_correct_as_latex(seed):
    _, _, facts, answer = exercise(seed)
    assert statuses_in_latex(facts, answer) == ["correct"] * len(chains(answer))


@pytest.mark.parametrize("seed", range(24))
def test_a_slip_planted_in_latex_is_found_at_its_step(seed):
    random, population, facts, answer = exercise(seed)
    article = Article(Style())
    article.use(Notation("¬", "∩", "∪"))
    for chain in chains(answer):
        start, *sides = (question(f"find {side}").expression for side in chain[::2])
        step = random.randrange(len(sides))
        sides[step] = spoilt(sides[step], population, random)
        lines = (Line(None if i else start, sign, sides[i]) for i, sign in enumerate(chain[1::2]))
        latex = article.equations(Equations(tuple(lines)))
        checked = symprob.check(latex, given=facts)
        assert (checked.status, checked.first_wrong) == ("wrong", step + 1), latex


@pytest.mark.parametrize(("facts", "asked"), OTHER_KINDS)
def test_other_kinds_are_correct_as_latex(facts, asked):
    (answer,) = symprob.run(f"{facts}\n{asked}")
    assert set(statuses_in_latex(facts, answer)) == {"correct"}
