"""The Python API."""

import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from multiprocessing import get_context

import pytest
import sympy
from tools import ROOT

import symprob
from symprob.answers.solver import Solver
from symprob.syntax.reader import read_problem

FACTS = "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 5%"


@pytest.mark.parametrize(
    "prior", [0.01, "1%", Fraction(1, 100), Decimal("1E-2"), sympy.Rational(1, 100), sympy.Float("0.01")], ids=repr
)
def test_a_given_is_exact_whatever_its_type(prior):
    answer = symprob.derive("P(D | T)", given={"P(D)": prior, "P(T | D)": 0.99, "P(T | not D)": 0.05})
    assert isinstance(answer.value, sympy.Rational)
    assert (answer.status, answer.value, answer.ok) == ("value", sympy.Rational(1, 6), True)


def test_sympy_symbols_come_back():
    p, s = sympy.Symbol("p"), sympy.Symbol("s", positive=True)
    answer = symprob.derive("P(A and B)", given={"P(A)": p / 2, "P(B | A)": s**2})
    assert sympy.expand(answer.value - p * s**2 / 2) == 0


@pytest.mark.parametrize("value", [float("nan"), float("inf"), None, True, [0.5], 1j], ids=repr)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(symprob.InputError, match=r"P\(A\) cannot be"):
        symprob.derive("P(A)", given={"P(A)": value})


def test_steps_and_options():
    answer = symprob.derive("P(D | T) = ?", FACTS.split("; "), lang="ru", digits=2)
    assert str(answer.steps[0]) == "P(D | T) = P(T | D) P(D) / P(T)"
    assert answer.steps[-1].rhs == "1/6"
    assert "Байеса" in answer.latex() and "0{,}17" in answer.latex()
    assert "Bayes" in answer.latex(lang="en")
    with pytest.raises(symprob.InputError, match="en, ru, zh"):
        answer.latex(lang="fr")


def test_prove_and_check():
    assert symprob.prove("P(A | B) = P(B | A) P(A) / P(B)").status == "proved"
    for calculation in ("P(D | T) = P(T | D) = 0.99", r"P(D \mid T) = P(T \mid D) = 0.99"):
        answer = symprob.check(calculation, given=FACTS)
        assert (answer.status, answer.first_wrong, answer.mistakes) == ("wrong", 1, ["transposed-conditional"])


def test_the_keys_of_a_status_are_attributes():
    answer = symprob.derive("P(A and B)", "P(A) = 3/4; P(B) = 1/2")
    assert (answer.value, answer.lower, answer.upper) == (None, sympy.Rational(1, 4), sympy.Rational(1, 2))
    assert symprob.derive("P(A)", "P(B) = 1\nP(A) = 0.1\nP(A) = 0.2").conflict == [2, 3]
    assert not hasattr(answer, "conflict")


def test_run_gives_the_answers_in_order():
    answers = symprob.run("P(A) = 1/4\npart a\nP(not A) = ?\npart b\nP(B | A) = 1/2\nP(A and B) = ?")
    assert [(answer.line, str(answer.value)) for answer in answers] == [(3, "3/4"), (6, "1/8")]
    assert "Part b" in answers.text()
    assert "P(A) = 1/4" in answers[1].text(standalone=True)


def test_run_reads_files_only_from_a_folder_that_it_is_given(tmp_path):
    (tmp_path / "rows.csv").write_text("X,Y\na,c\nb,c\nb,d\n")
    text = 'data "rows.csv"; P(X = a) = ?'
    assert symprob.run(text, folder=tmp_path)[0].value == sympy.Rational(1, 3)
    with pytest.raises(symprob.InputError, match="folder"):
        symprob.run(text)


def test_answers_are_immutable_and_pickle():
    answers = symprob.run(f"{FACTS}; P(D | T) = ?")
    assert pickle.loads(pickle.dumps(answers)) == answers
    assert len({answers[0], pickle.loads(pickle.dumps(answers[0]))}) == 1
    with pytest.raises(AttributeError):
        answers[0].status = "proved"


def test_any_executor_can_run_problems():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(symprob.derive, "P(T)", FACTS).result().value == sympy.Rational(594, 10_000)
        assert pool.submit(symprob.run, "\nP(").exception().line == 2


def test_threads_do_not_disturb_each_other():
    def slides(prior):
        problem = f"P(D) = {prior}/100; P(T | D) = 1/2; P(T | not D) = 1/4; P(D | T) = ?; show tree"
        (answer,) = symprob.run(problem, detail="full")
        return answer.value, answer.beamer(), answer.latex()

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(slides, range(1, 40)))
    assert [value for value, *_ in found] == [sympy.Rational(2 * n, 100 + n) for n in range(1, 40)]
    assert found == [*map(slides, range(1, 40))]


def test_problems_and_every_kind_of_answer_go_to_another_process(tmp_path):
    (tmp_path / "notes.md").write_text("Let $P(A) = 0.3$.\n\nThen $P(A^c) = 1 - 0.3 = 0.6$.")
    names = "medical-test", "homework", "missing-base-rate", "show-that", "burglary", "share-of-heads"
    paths = [tmp_path / "notes.md", *(ROOT / "examples" / f"{name}.prob" for name in names)]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        found = list(pool.map(symprob.run_file, paths))
        problem = pool.submit(read_problem, f"{FACTS}; P(T) = ?").result()
    assert [answers.text() for answers in found] == [symprob.run_file(path).text() for path in paths]
    assert {problem} == {read_problem(f"{FACTS}; P(T) = ?")}


def test_run_file_checks_a_document(tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n\n$P(A^c) = 1 - 0.3 = 0.7$\n\n$P(A^c) = 1 - 0.4 = 0.6$")
    (tmp_path / "facts.prob").write_text("P(A) = 0.3")
    answers = symprob.run_file(tmp_path / "notes.md", facts=tmp_path / "facts.prob")
    assert [(answer.line, answer.status) for answer in answers] == [(3, "correct"), (5, "wrong")]
    assert not answers.ok and answers[1].mistakes == ["miscopied-given"]
    assert "2 calculations" in answers.text() and "2 calculations" in answers._repr_markdown_()


def test_what_is_saved_replays(tmp_path):
    symprob.derive("P(D | T)", FACTS).save(tmp_path / "proof.json")
    (answer,) = symprob.run_file(tmp_path / "proof.json")
    assert answer.value == sympy.Rational(1, 6)
    answer.save(tmp_path / "proof.png")
    assert (tmp_path / "proof.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(symprob.InputError, match="is an input"):
        answer.save(tmp_path / "proof.json")


def test_answers_typeset_themselves_in_jupyter():
    from IPython.core.formatters import DisplayFormatter

    answers = symprob.run(f"{FACTS}; P(D | T) = ?; P(X) = ?")
    one, all_of_them = (DisplayFormatter().format(shown)[0] for shown in (answers[0], answers))
    assert one["text/latex"].startswith("$$") and r"\boxed{\frac{1}{6}}" in one["text/markdown"]
    assert "do not determine" in all_of_them["text/markdown"]
    assert "= 1/6" in one["text/plain"] and "= 1/6" in all_of_them["text/plain"]


@pytest.mark.parametrize("fault", [RecursionError, MemoryError])
def test_running_out_of_room_is_an_unknown_answer(monkeypatch, fault):
    def answer(*_):
        raise fault

    monkeypatch.setattr(Solver, "answer", answer)
    assert symprob.derive("P(A)").status == "unknown"


def test_deep_problems_leave_the_recursion_limit_as_it_was():
    before = sys.getrecursionlimit()
    answer = symprob.derive("P(A_1..A_1500)", "P(A_1..A_1500) = 1/3")
    assert (answer.value, sys.getrecursionlimit()) == (sympy.Rational(1, 3), before)


def test_a_derivative_is_worked_out():
    # P(B) = p/2 + p (1 - p), whose slope is 3/2 - 2 p.
    answer = symprob.derive("diff(P(B), p)", "P(A) = p; P(B | A) = 1/2; P(B | not A) = p")
    assert answer.value.expand() == sympy.Rational(3, 2) - 2 * sympy.Symbol("p")
    assert "diff" not in answer.steps[-1].rhs


def test_a_size_that_a_range_implies_is_blamed_on_its_line():
    (answer,) = symprob.run("assume n <= 0\nP(A_i) = p for i = 1..n\nfind P(A_1..A_n)")
    assert answer.json()["conflict"] == [1, 2]
