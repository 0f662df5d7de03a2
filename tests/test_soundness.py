"""Proofs of false statements, written by hand. The checker must reject each, or say what it would take."""

from fractions import Fraction

import pytest
from enumeration import read_term as term

import symprob
from symprob.answers.certify import goals
from symprob.kernel.check import check
from symprob.kernel.context import Context, Rejected
from symprob.kernel.definedness import defined
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Proof, Rewrite, Step
from symprob.syntax.reader import read_problem
from symprob.terms.build import ONE, SURE, ZERO, add, both, multiply, number
from symprob.terms.nodes import Constant, Event, Iterated, Probability, Ratio, Relation, Span, Symbol, Variable
from symprob.terms.problem import Fact
from symprob.terms.statements import ForEach
from symprob.terms.tree import substitute

A, B = Event("A"), Event("B")
i, j, n, p = map(Symbol, "ijnp")
A_I, ENDLESS = Probability(Event("A", i)), Constant("oo")


def facts_of(text):
    return Hypotheses(read_problem(f"{text}\nfind 1").parts[0].facts)


def sides(facts, claim):
    """The facts, and the two sides of a claim that is read under them."""
    (part,) = read_problem(f"{facts}\nprove {claim}").parts
    return Hypotheses(part.facts), part.questions[0].statement.left, part.questions[0].statement.right


def repeated(hypotheses):
    return next(claim for claim in hypotheses.claims if isinstance(claim, ForEach))


def total(body, low, high, index=i):
    return Iterated("sum", body, index, Span(number(low), high))


def rewriting(line, target, replacement, law, *arguments, relation="=", supposing=()):
    step = Step(substitute(line, {target: replacement}), (Rewrite(law, arguments, target, replacement),), relation)
    return Chain(line, (step,), supposing)


def whole(left, right, law, *arguments, **more):
    return rewriting(left, left, right, law, *arguments, **more)


def accepted(hypotheses, *chains, oracle=lambda _: False):
    """With no further condition."""
    goal = chains[-1].conclusion
    try:
        return check(Proof(chains), goal, hypotheses, defined(hypotheses, goal), oracle) == []
    except Rejected:
        return False


def test_a_fact_over_a_range_that_may_be_empty_is_used_under_its_sum_alone():
    known = facts_of("P(B) = 0 for i = 2..n")
    inside, reason = total(Probability(B), 2, n), (Probability(B), ZERO, "each", repeated(known), i)
    assert accepted(known, rewriting(inside, *reason))
    assert not accepted(known, rewriting(add(Probability(B), inside), *reason))


def test_an_index_outside_its_sum_is_not_in_range():
    known = facts_of("P(A_i) = 0 for i = 1..n")
    inside, reason = total(A_I, 1, n), (A_I, ZERO, "each", repeated(known), i)
    assert accepted(known, rewriting(inside, *reason))
    assert not accepted(known, rewriting(add(A_I, inside), *reason))
    assert not accepted(known, rewriting(add(total(A_I, 1, n, j), inside), *reason))


def test_a_case_about_one_member_is_not_about_each():
    null, line = Relation(A_I, "=", ZERO), total(A_I, 1, n)
    case = rewriting(line, A_I, ZERO, "supposed", null, supposing=(null,))
    assert not accepted(Hypotheses(()), case, Chain(ONE, ()))


def test_a_sum_in_a_lemma_does_not_make_its_end_whole_or_positive():
    known, line = facts_of("P(A) = p"), total(ONE, 1, p)
    assert not accepted(known, whole(line, p, "sums", line, p), Chain(ONE, ()))


@pytest.mark.parametrize("law", ["algebra", "sums"])
@pytest.mark.parametrize(
    ("left", "right"),
    [("sum(1, i = 5..n)", "n - 4"), ("sum(sum(1, j = 1..i), i = -3..n)", "sum(i, i = -3..n)")],
)
def test_a_range_has_no_negative_length(law, left, right):
    assert not accepted(Hypotheses(()), whole(term(left), term(right), law, term(left), term(right)))


def test_a_check_takes_no_range_for_a_negative_one():
    assert symprob.run("check sum(1, i = 5..n) = n - 4")[0].status != "correct"
    assert symprob.run("check sum(i, i = 1..n) = n (n + 1) / 2")[0].status == "correct"


def test_a_run_is_not_independent_of_itself_by_definition():
    (part,) = read_problem("X_1..X_n ~ Normal(0, 1); prove independent X_1..X_n").parts
    with pytest.raises(Rejected):
        list(goals(part.questions[0].statement, Hypotheses(part.facts)))


def test_infinity_is_no_number():
    line = multiply(ENDLESS, Ratio(ONE, ENDLESS))
    assert not accepted(Hypotheses(()), whole(line, ONE, "algebra", line, ONE))


def test_an_endless_family_has_no_last_member():
    known = facts_of("P(B) < 1/i for i = 1..oo")
    last = whole(Probability(B), Ratio(ONE, ENDLESS), "each", repeated(known), ENDLESS, relation="<")
    assert not accepted(known, last)


def test_a_root_is_the_value_of_the_quantity_itself():
    known, left, right = sides("P(A)^2 = 1/9", "1 - P(A) = 1/3")
    assert accepted(known, whole(Probability(A), right, "root", Probability(A), right, *known.relations))
    assert not accepted(known, whole(left, right, "root", left, right, *known.relations))


@pytest.mark.parametrize(("law", "event"), [("same-event", "A"), ("same-members", "A_1..A_n")])
def test_odds_are_not_a_probability(law, event):
    known, left, right = sides("", f"P({event}) = odds({event})")
    assert not accepted(known, whole(left, right, law, left, right))


def test_a_run_is_not_one_trial():
    known, left, right = sides("independent A_1..A_n; P(A_1..A_n) = p", "P(at least 1 of (A_1..A_n)) = p")
    fact = next(fact for fact in known.relations if fact.right == p)
    assert not accepted(known, whole(left, right, "trials", left.event, SURE, fact))


@pytest.mark.parametrize(
    ("law", "quantity"),
    [("each-moment", "Var(sum(X_i, i = 1..n))"), ("variance-n", "Var(sum(sum(X_i, i = 1..n), j = 1..n))")],
)
def test_a_sum_of_members_is_not_one_member(law, quantity):
    known, left, _ = sides("X_1..X_n ~ iid Bernoulli(p)", f"{quantity} = 0")
    with pytest.raises(Rejected):
        find_law(law).instance(Context(known, (), lambda _: True), substitute(left, {j: i}))


def test_a_member_of_a_continuous_family_is_not_discrete():
    variable, x = Variable("X_1"), Symbol("x")
    cases = Iterated("sum", Probability(both(A, Relation(variable, "=", x))), x, variable)
    chain = whole(Probability(A), cases, "marginal", A, SURE, variable, x)
    assert not accepted(facts_of("X_1..X_n ~ iid Normal(0, 1)"), chain)


def test_one_value_of_a_continuous_variable_may_be_given():
    known, left, _ = sides("X ~ Normal(0, 1); P(X = 1) = 0", "P(X > 0 | X = 1) = 0")
    null = Relation(Probability(left.given), "=", ZERO)
    assert not accepted(known, whole(left, ZERO, "null", left.event, left.given, null))
    assert not accepted(known, whole(left, ZERO, "vacuous", Relation(left, "=", ZERO)), oracle=lambda _: True)


def test_a_density_gives_no_positive_probability():
    known, left, _ = sides("X ~ Normal(0, 1); P(A | X = 1) = 1/2", "P(X = 1) > 0")
    assert not accepted(known, whole(left, ZERO, "positive", Relation(left, ">", ZERO), relation=">"))


def test_an_intervention_is_not_an_event():
    known, left, _ = sides("network A -> B; P(B) = 0", "P(B | do(A)) = 0")
    assert not accepted(known, whole(left, ZERO, "null", B, left.given, *known.relations))
    ratio = Ratio(Probability(both(B, left.given)), Probability(left.given))
    assert not accepted(known, whole(left, ratio, "definition", B, left.given, SURE))


def test_a_condition_that_cannot_be_met_is_not_left_to_the_reader():
    line = Ratio(ZERO, ZERO)
    with pytest.raises(Rejected):
        check(Proof((Chain(line, ()),)), Relation(line, "=", line), Hypotheses(()), (), lambda _: False)


@pytest.mark.parametrize(
    "text",
    [
        "pairwise independent A_1..A_n, B; prove P(A_1..A_n, B) = P(A_1..A_n) P(B)",
        "network X -> Y; X, Y in {0, 1}; P(X = 1) = 0; P(Y = 1) = 0; prove P(Y = 1 | do(X = 1)) = 0",
        "network X -> Y; X, Y in {0, 1}; P(X = 1) = 0; P(Y = 1) = 0; find P(Y = 1 | do(X = 1))",
        "network X -> Y; X, Y in {0, 1}; P(X = 1) = 0; P(Y = 1) = 0; check P(Y = 1 | do(X = 1)) = 0",
        "network A -> B; P(B) = 0; P(B | do(A)) = 0.3; find P(A)",
        "assume p = 1/2; prove diff(p^2, p) = 0",
        "X, Z ~ iid Uniform{1..2}; prove E[X | X] = E[X | Z]",
        "X, Z ~ iid Uniform{1..2}; prove Var(X | X) = Var(X | X + Z)",
        "assume n = -1; prove sum(P(A), i = 1..n) = n P(A)",
        "assume n <= 0; prove sum(P(A), i = 1..n) = n P(A)",
        "X ~ Bernoulli(p); prove diff(E[X], p) = 0",
        "X ~ Bernoulli(1/2); prove E[X | X] = E[X | X = 1]",
    ],
)
def test_no_search_reaches_a_false_verdict(text):
    assert symprob.run(text)[-1].status in ("refuted", "unknown")


def test_the_indicators_of_a_partition_exclude_each_other():
    asked = "P((if A then 1 else 0) + (if B then 1 else 0) = 1)"
    assert symprob.derive(asked, "partition A, B, C; P(A) = 0.2; P(B) = 0.3").value == Fraction(1, 2)


def test_the_end_of_a_sum_is_a_count_and_its_index_has_no_value():
    assert symprob.prove("sum(1, i = 1..n) = n").status == "proved"
    assert "sum(i × (1/2), i = 1..3) = 3" in str(symprob.prove("sum(i p, i = 1..3) = 7 p", "assume p = 1/2"))


def test_a_linear_equation_is_solved_in_one_line():
    assert str(symprob.derive("a", "assume a + b + 0.3 = 1")).startswith("a = 7/10 − b ")


def test_zero_is_not_raised_to_a_power_that_may_be_negative():
    """With p = 0 and n = 0, p^n is 1 and p p^(n - 1) has no value."""
    power, split, fact = term("p^n"), term("p * p^(n - 1)"), Relation(p, "=", ZERO)
    zero = substitute(split, {p: ZERO})
    there, back = whole(power, split, "algebra", power, split), whole(split, power, "algebra", split, power)
    rest = (*rewriting(split, p, ZERO, "given", fact).steps, *whole(zero, ZERO, "algebra", zero, ZERO).steps)
    cited = whole(power, split, "lemma", back.conclusion)
    hypotheses = Hypotheses([Fact(1, fact)])
    assert not accepted(hypotheses, Chain(power, (*there.steps, *rest)))
    assert not accepted(hypotheses, back, Chain(power, (*cited.steps, *rest)))
    assert accepted(facts_of("assume p != 0"), there, Chain(power, ()))
