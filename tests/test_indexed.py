"""General n: each law and each proof is written out for small n and compared with plain enumeration."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import comb, prod
from random import Random

import exercises
import pytest
import sympy
from enumeration import Model, obeys, read_term
from test_proving import chains, laws, verdict

import symprob
from symprob.algebra.evaluate import constant
from symprob.algebra.series import closed_series
from symprob.derivation.indexed.instances import at_choice
from symprob.kernel.context import Context, Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import all_laws, find_law
from symprob.kernel.laws.sums import RUN
from symprob.syntax.reader import read_problem
from symprob.terms.build import SURE, conjuncts, number
from symprob.terms.nodes import Event, Relation, Symbol
from symprob.terms.problem import Fact
from symprob.terms.statements import ForEach
from symprob.terms.tree import free_symbols, random_names, substitute

LAWS = [law for law in all_laws() if law.instance.__module__.endswith((".indexed", ".sums")) and law.example]
n, k, j, p = sympy.symbols("n k j p")
half = sympy.Rational(1, 2)


def models(draw, names):
    """Arbitrary ones, and ones in which the members of a family are independent, alike, or a partition."""
    family = [name for name in names if "_" in name]
    while True:
        chances = {name: Fraction(draw.randint(1, 3), 4) for name in names}
        alike = chances | dict.fromkeys(family, Fraction(1, 3))
        yield Model(names, lambda _: draw.randint(1, 9))
        yield Model(names, lambda outcome: draw.randint(1, 9) * (sum(outcome[name] for name in family) == 1))
        for c in (chances, alike):
            yield Model(names, lambda outcome, c=c: prod(c[name] if v else 1 - c[name] for name, v in outcome.items()))


def confirmed(facts, relations, size, draw):
    """In how many random models of the facts the relations were seen to hold, with every size this one."""
    choice = {Symbol("n"): number(size), Symbol("k"): number(size), Symbol("j"): number(1)}
    facts = [
        c
        for fact in facts
        for c in (conjuncts if isinstance(fact, ForEach) else lambda f: [f])(at_choice(fact, choice))
    ]
    relations = [at_choice(relation, choice) for relation in relations]
    names = [name.name for name in random_names(*facts, *relations)]
    count = 0
    for model in islice(models(draw, names), 40):
        with suppress(ZeroDivisionError):
            if model.chance() and all(obeys(model, fact) for fact in facts):
                assert [relation for relation in relations if not obeys(model, relation)] == []
                count += 1
    return count


@pytest.mark.parametrize("law", LAWS, ids=lambda law: law.name)
def test_a_law_holds_when_written_out(law):
    context = Context(Hypotheses(Fact(1, claim) for claim in law.when), (), lambda _: False, RUN)
    instance = law.instance(context, *law.example)
    needed = [*law.when, *context.open]
    assert sum(confirmed(needed, [instance], size, Random(size)) for size in (1, 2, 3, 4)) >= 10


@pytest.mark.parametrize("text", exercises.GENERAL)
def test_a_statement_for_general_n_is_proved_with_steps(text):
    found = verdict(text)
    assert (found.status, found.provided) == ("proved", ())
    assert "solver" not in laws(found)


def about_events_alone(text):
    question = read_problem(text).parts[0].questions[0].statement
    plain = all(isinstance(name, Event) for name in random_names(question)) and Symbol("p") not in free_symbols(
        question
    )
    return plain and not any(word in text for word in ("oo", "whether", "for i"))


@pytest.mark.parametrize("text", [text for text in exercises.GENERAL if about_events_alone(text)])
def test_each_step_holds_when_written_out(text):
    facts = [claim for fact in read_problem(text).parts[0].facts if not fact.implied for claim in fact.claims]
    steps = [
        Relation(line, step.relation, step.result)
        for chain in chains(verdict(text))
        for line, step in zip([chain.start, *(step.result for step in chain.steps)], chain.steps, strict=False)
    ]
    assert all(confirmed(facts, steps, size, Random(size)) >= 5 for size in (2, 3))


ALIKE = "independent A_1..A_n; P(A_i) = p for i = 1..n; "
TWO_COINS = (
    "P(F) = 1/2; independent H_1..H_(n+1) given whether F;"
    " P(H_i | F) = 1/2 for i = 1..n+1; P(H_i | not F) = 1 for i = 1..n+1; "
)
HALVES = "partition B_1..B_oo; P(B_i) = 1/2^i for i = 1..oo; "
GEOMETRIC = "assume 0 < p < 1; partition B_1..B_oo; P(B_i) = p (1 - p)^(i - 1) for i = 1..oo; "
URNS = "partition B_1..B_k; P(B_i) = 1/k for i = 1..k; P(A | B_i) = i/k for i = 1..k; "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ALIKE + "find P(at least 1 of (A_1..A_n))", 1 - (1 - p) ** n),
        (ALIKE + "find P(exactly 1 of (A_1..A_n))", n * p * (1 - p) ** (n - 1)),
        (ALIKE + "find P(at least 2 of (A_1..A_n))", 1 - (1 - p) ** n - n * p * (1 - p) ** (n - 1)),
        (ALIKE + "find P(A_1..A_(n-1), not A_n)", p ** (n - 1) * (1 - p)),
        (ALIKE + "find P(A_1 | at least 1 of (A_1..A_n))", p / (1 - (1 - p) ** n)),
        (TWO_COINS + "find P(F | H_1..H_n)", 1 / (1 + 2**n)),
        (TWO_COINS + "find P(H_(n+1) | H_1..H_n)", (half + 2**n) / (1 + 2**n)),
        (URNS + "assume 1 <= j <= k; find P(B_j | A)", 2 * j / (k * (k + 1))),
        ("P(A_1) = 1/2; P(A_i | A_1..A_(i-1)) = i/(i + 1) for i = 2..n; find P(A_1..A_n)", 1 / (n + 1)),
        ("X_1..X_n ~ iid Uniform{1..6}; find P(max(X_1..X_n) <= 5)", sympy.Rational(5, 6) ** n),
        ("X_1..X_n ~ iid Bernoulli(p); find P(sum(X_i, i = 1..n) = 0)", (1 - p) ** n),
        ("independent A_1..A_oo; P(A_i) = 1/6 for i = 1..oo; find P(at least 1 of (A_1..A_oo))", sympy.S.One),
        (ALIKE + "find P(at least n - 1 of (A_1..A_n))", p**n + n * p ** (n - 1) * (1 - p)),
        (ALIKE + "find P(A_1 | exactly j of (A_1..A_n))", j / n),
        ("X_1..X_n ~ iid Bernoulli(p); find P(X_n = 0 | sum(X_i, i = 1..n) = j)", 1 - j / n),
        (ALIKE + "find P(A_n, exactly 2 of (A_1..A_n))", (n - 1) * p**2 * (1 - p) ** (n - 2)),
        (ALIKE + "find P(at most n - 1 of (A_1..A_n))", 1 - p**n),
        (URNS + "find P(B_j | A)", 2 * j / (k * (k + 1))),
        (
            URNS + "P(C | B_i) = i/k for i = 1..k; independent A, C given whether B_1..B_k; find P(C | A)",
            (2 * k + 1) / (3 * k),
        ),
        ("partition A_1..A_n; P(A_i) = c i for i = 1..n; find P(A_n)", 2 / (n + 1)),
        ("partition B_1..B_oo; P(B_i) = c/3^i for i = 1..oo; find c", sympy.Integer(2)),
        (HALVES + "P(A | B_i) = 1/2^i for i = 1..oo; find P(B_j | A)", 3 / 4**j),
        (GEOMETRIC + "P(A | B_i) = 1/2^i for i = 1..oo; find P(A)", p / (1 + p)),
        (GEOMETRIC + "find sum(i P(B_i), i = 1..oo)", 1 / p),
        (HALVES + "P(A | B_i) = 1/i for i = 1..oo; find P(A)", sympy.log(2)),
        ("P(A_1) = 1/n; P(A_i | A_1..A_(i-1)) = 1/(n - i + 1) for i = 2..n; find P(A_1..A_n)", 1 / sympy.factorial(n)),
        ("X_1..X_n ~ iid Uniform{1..6}; find P(max(X_1..X_n) = 5)", (5**n - 4**n) / 6**n),
        ("X_1..X_n ~ iid Uniform{1..6}; find P(min(X_1..X_n) = 1)", 1 - 5**n / 6**n),
        (
            "independent A_1..A_n, B; P(A_i) = p for i = 1..n; P(B) = 1/2; find P(B, at least 1 of (A_1..A_n))",
            (1 - (1 - p) ** n) / 2,
        ),
        ("P(A_i) = 1/n for i = 1..n; find E[sum(if A_i then 1 else 0, i = 1..n)]", sympy.S.One),
        ("X_1..X_n ~ Bernoulli(p); find E[sum(i X_i, i = 1..n)]", p * n * (n + 1) / 2),
        ("X_1..X_n ~ iid Bernoulli(p); find Var(sum(i X_i, i = 1..n))", p * (1 - p) * n * (n + 1) * (2 * n + 1) / 6),
        (
            "X_1..X_n in {0, 1, 2}; independent X_1..X_n; Var(X_i) = p for i = 1..n; find Var(sum(X_i, i = 1..n))",
            n * p,
        ),
    ],
)
def test_values(text, expected):
    value = symprob.run(text)[-1].value
    for point in ({"n": 3, "k": 4, "j": 2, "p": Fraction(2, 7)}, {"n": 7, "k": 9, "j": 5, "p": Fraction(3, 5)}):
        put = {symbol: sympy.Rational(point[symbol.name]) for symbol in value.free_symbols | expected.free_symbols}
        assert value.subs(put) == expected.subs(put)


@pytest.mark.parametrize(
    "facts",
    [
        "P(R_(i+1) | R_i) = 7/10 for i = 1..n-1; P(R_(i+1) | not R_i) = p for i = 1..n-1",
        "P(R_i | R_(i-1)) = 7/10 for i = 2..n; P(not R_i | not R_(i-1)) = 1 - p for i = 2..n",
        "P(R_(i+1) | R_i) = 7/10 for i = 1..oo; P(R_(i+1) | not R_i) = p for i = 1..oo",
    ],
)
def test_a_chain_of_events_by_induction(facts):
    value = symprob.run(f"P(R_1) = 1/3; {facts}; find P(R_n)")[-1].value
    chance = Fraction(1, 3)
    for day in range(1, 6):
        assert value.subs({s: {"n": day, "p": sympy.Rational(2, 9)}[s.name] for s in value.free_symbols}) == chance
        chance = chance * Fraction(7, 10) + (1 - chance) * Fraction(2, 9)


def test_induction_needs_its_step_for_each_index_and_the_right_limit():
    text = "P(R_1) = 1/3; P(R_(i+1) | R_i) = 0.7 for i = 1..n; P(R_(i+1) | not R_i) = 0.2 for i = 1..n; find P(R_n)"
    lemma, last = verdict(text).proof.chains
    step, each, position, limit, ratio = last.steps[0].rewrites[0].arguments
    context = Context(Hypotheses(read_problem(text).parts[0].facts), (), lambda _: False)
    with pytest.raises(Rejected):
        find_law("induction").instance(context, step, each, position, limit, ratio)
    context.cases.append((frozenset(lemma.supposing), step))
    assert find_law("induction").instance(context, step, each, position, limit, ratio).left == last.start
    with pytest.raises(Rejected):
        find_law("induction").instance(context, step, each, position, ratio, limit)


@pytest.mark.parametrize("last", ["3", "oo"])
def test_a_sum_of_a_random_number_of_dice(last):
    facts = f"N ~ Uniform{{1..3}}; X_1..X_{last} ~ iid Uniform{{1..6}}; independent N, X_1..X_{last}; "
    mean, posterior = symprob.run(facts + "let S = sum(X_i, i = 1..N); find E[S]; find P(N = 2 | S = 4)")
    ways = {size: Fraction(sum(sum(t) == 4 for t in product(range(1, 7), repeat=size)), 6**size) for size in (1, 2, 3)}
    assert mean.value == 2 * Fraction(7, 2)
    assert posterior.value == ways[2] / sum(ways.values())


def test_the_posterior_after_k_heads():
    text = TWO_COINS.replace("= 1 for", "= 3/4 for") + "find P(F | exactly k of (H_1..H_n))"
    value = symprob.run(text)[-1].value
    fair, bent = (comb(5, 2) * chance**2 * (1 - chance) ** 3 for chance in (Fraction(1, 2), Fraction(3, 4)))
    assert value.subs({symbol: {"n": 5, "k": 2}[symbol.name] for symbol in value.free_symbols}) == fair / (fair + bent)


@pytest.mark.parametrize(("words", "counts"), [("at least", range(2, 6)), ("at most", range(3))])
def test_a_binomial_tail_is_a_sum(words, counts):
    value = symprob.run(ALIKE + f"find P({words} k of (A_1..A_n))")[-1].value
    point = {"n": 5, "k": 2, "p": sympy.Rational(1, 3)}
    expected = sum(Fraction(comb(5, count) * 2 ** (5 - count), 3**5) for count in counts)
    assert value.subs({symbol: point[symbol.name] for symbol in value.free_symbols}).doit() == expected


def test_the_total_of_disjoint_events_restricts_the_answer():
    found = verdict("disjoint A_1..A_n; P(A_i) = p for i = 1..n; find P(at least 1 of (A_1..A_n))")
    assert Relation(read_term("n p"), "<=", number(1)) in found.provided


@pytest.mark.parametrize("body", ["i - 3", "3 - i", "n - i", "(11 - i)/10", "(366 - i)/365", "2 i - 1"])
def test_a_closed_form_holds_where_a_factor_vanishes(body):
    product = read_term(f"prod({body}, i = 1..n)")
    form = closed_series(product) or product
    for size in ({Symbol("n"): number(size)} for size in (1, 3, 4, 12)):
        assert constant(substitute(form, size)) == constant(substitute(product, size))


@pytest.mark.parametrize(
    "text",
    [
        "P(A_i) = 1/2 for i = 1..oo; find sum(P(A_i), i = 1..oo) - sum(P(not A_i), i = 1..oo)",
        "P(A_i) = 1/2 for i = 1..oo; prove sum(P(A_i), i = 1..oo) + 1 > sum(P(A_i), i = 1..oo)",
        "P(A_i) = 1/2 for i = 1..oo; find sum((-1)^i P(A_i), i = 1..oo)",
        HALVES + "find sum((-3)^i P(B_i), i = 1..oo)",
        "prove 0 * sum(i, i = 1..oo) = 0",
        "prove sum(2^i, i = 0..oo) = -1",
        "find sum((-1)^i, i = 0..oo)",
        "find sum(1 / (i (i - 3)), i = 1..oo)",
        "assume x > 1; find sum(x^i, i = 0..oo)",
    ],
)
def test_a_sum_that_diverges_is_no_number(text):
    assert verdict(text).status == "unknown"


def test_a_geometric_series_says_when_it_converges():
    found = verdict("find sum(x^i, i = 0..oo)")
    assert found.value == read_term("1 / (1 - x)")
    assert Relation(read_term("abs(x)"), "<", number(1)) in found.provided


def test_the_st_petersburg_game_is_worth_any_stake():
    assert symprob.run(HALVES + "find sum(2^i P(B_i), i = 1..oo)")[0].value == sympy.oo


def test_a_statement_that_fails_only_for_large_n():
    least = next(size for size in range(1, 200) if 1 - Fraction(99, 100) ** size >= Fraction(1, 2))
    found = verdict("X_1..X_n ~ iid Bernoulli(1/100); prove P(sum(X_i, i = 1..n) >= 1) < 1/2")
    assert found.counterexample == ((Symbol("n"), number(least)),)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("P(A_i) = p for i = 1..n; find P(at least 1 of (A_1..A_n))", "undetermined"),
        (ALIKE + "find P(A_(n+1))", "undetermined"),
        ("P(A_i) = 2 for i = 1..n; find P(A_1..A_n)", "contradiction"),
        ("disjoint A_1..A_n; P(A_i) = 1 for i = 1..n; assume n >= 2; prove P(A_1..A_n) <= P(A_1)", "contradiction"),
        ("disjoint A_1..A_oo; P(A_i) = 1/2 for i = 1..oo; find P(A_1)", "contradiction"),
        (
            "independent A_1..A_oo; P(A_i | G) = 0.7 for i = 1..oo; P(A_i) = 0.5 for i = 1..oo; P(G) = 0.5; find P(G)",
            "unknown",
        ),
        (HALVES + "P(A | B_i) = i/10 for i = 1..oo; find P(A)", "unknown"),
        (HALVES + "P(A | B_i) = 0 for i = 1..oo; find P(B_1 | A)", "undefined"),
        (HALVES + "P(B_9) = 1/2; find P(B_1)", "unknown"),
        ("partition B_1..B_oo; P(B_i) = 1/3^i for i = 1..oo; find P(B_1)", "contradiction"),
        ("partition A_1..A_n; P(A_i) = 1/(n + 1) for i = 1..n; find P(A_1)", "contradiction"),
        ("X_1..X_n ~ Bernoulli(1/2); prove Var(sum(X_i, i = 1..n)) = n/4", "refuted"),
        ("independent A_1..A_n; assume 1 <= j <= k <= n; prove P(A_j, A_k) = P(A_j) P(A_k)", "refuted"),
        ("disjoint B_1..B_oo; P(B_3) = P(B_4) = 1; prove P(B_1) <= 1", "unknown"),
        ("P(A_i) = 1/100 for i = 1..n; prove P(at least 1 of (A_1..A_n)) <= 1/2", "unknown"),
    ],
)
def test_small_cases_prove_nothing(text, status):
    assert verdict(text).status == status


@pytest.mark.parametrize(
    ("facts", "law", "event"),
    [
        ("pairwise independent A_1..A_n", "independence-n", "P(A_1..A_n)"),
        ("independent A_1..A_n given C", "independence-n", "P(A_1..A_n)"),
        ("independent B_1..B_n", "independence-n", "P(A_1..A_n)"),
        ("independent A_1..A_n", "independence-n", "P(at least 1 of (A_1..A_n))"),
        ("independent A_1..A_n", "union-bound-n", "P(at least 2 of (A_1..A_n))"),
        ("X_1..X_n ~ iid Uniform{0..2}", "independence-n", "P(sum(X_i, i = 1..n) = n)"),
    ],
)
def test_a_law_checks_its_premises(facts, law, event):
    part = read_problem(f"{facts}; find {event}").parts[0]
    context = Context(Hypotheses(part.facts), (), lambda _: False)
    with pytest.raises(Rejected):
        find_law(law).instance(context, part.questions[0].expression.event, SURE, Symbol("t"))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum(x_i y_i, i = 1..n)", "sum(x_i, i = 1..n) sum(y_i, i = 1..n)"),
        ("sum(x_i, i = 1..n)^2", "sum(x_i^2, i = 1..n)"),
        ("sum(x_i, i = 1..n) sum(x_i, i = 1..n)", "sum(x_i x_i, i = 1..n)"),
        ("sum(sum(x_i y_j, i = 1..n), j = 1..n)", "sum(x_i y_i, i = 1..n)"),
        ("prod(c x_i, i = 1..n)", "c prod(x_i, i = 1..n)"),
        ("prod(x_i + y_i, i = 1..n)", "prod(x_i, i = 1..n) + prod(y_i, i = 1..n)"),
        ("sum(c, i = 2..n)", "n c"),
        ("sum(sum(x_j, j = 1..i), i = 1..n)", "n sum(x_j, j = 1..i)"),
        ("sum(sum(x_j, j = 1..i), i = 1..n)", "sum(sum(x_i, j = 1..i), i = 1..n)"),
        ("sum(1/i, i = 1..oo) - sum(1/i, i = 1..oo)", "0"),
        ("sum(2 (-1)^i, i = 1..oo)", "2 sum((-1)^i, i = 1..oo)"),
    ],
)
def test_false_algebra_of_sums_is_refused(left, right):
    with pytest.raises(Rejected):
        find_law("sums").instance(Context(Hypotheses(()), (), lambda _: True), read_term(left), read_term(right))
