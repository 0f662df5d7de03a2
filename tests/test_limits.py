"""The command at the edges: very large answers, a hostile machine, and being stopped in mid-calculation."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import partial
from importlib import import_module

import pytest
from tools import COMMAND, ENVIRONMENT, command, compile_latex, pdf_text

import symprob
from symprob.answers.solver import Solver
from symprob.api.saved import replay
from symprob.cli import main
from symprob.marking.documents import check_document
from symprob.marking.documents.reader import Reader
from symprob.render import FORMATS
from symprob.terms import watchdog
from symprob.terms.spelling import plain

LONG_SUM = "find " + " + ".join(f"{number}/7" for number in range(1, 10_001))
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_an_answer_of_100000_digits(tmp_path):
    answers = symprob.run("find 10^100000 - 1")
    assert answers[0].value == 10**100_000 - 1
    assert "9" * 100_000 in answers.text()
    assert all("100000 digits" in answers.render(format) for format in ("latex", "beamer", "markdown", "typst"))
    assert main(["-e", "find 10^100000 - 1", "-o", str(tmp_path / "a.json")]) == 0
    assert replay((tmp_path / "a.json").read_text(), False, 60)


def test_a_sum_of_10000_terms(tmp_path):
    answers, total = symprob.run(LONG_SUM), str(10_000 * 10_001 // 2)
    assert all(total in answers.render(format) for format in FORMATS)
    assert total in pdf_text(compile_latex(answers.latex(standalone=True), tmp_path))
    assert main(["-e", LONG_SUM, "-o", str(tmp_path / "sum.pdf")]) == 0


def test_a_home_that_cannot_be_written(tmp_path):
    (tmp_path / "home").touch()  # not even the superuser can make a folder in a file
    environment = {**ENVIRONMENT, "HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": ""}
    done = command("-e", "P(A) = 1/4; P(not A) = ?", env=environment)
    assert (done.returncode, done.stderr) == (0, "") and "3/4" in done.stdout


def test_several_first_runs_at_once(tmp_path):
    environment = {**ENVIRONMENT, "HOME": str(tmp_path), "XDG_CACHE_HOME": ""}
    arguments = [*COMMAND, "-e", "P(A) = 1/4; P(not A) = ?"]
    for process in [subprocess.Popen(arguments, env=environment, **PIPES) for _ in range(4)]:
        output, messages = process.communicate(timeout=120)
        assert (process.returncode, messages) == (0, b"") and b"3/4" in output
    assert [path.suffix for path in tmp_path.rglob("*") if path.is_file()] == [".tables"]


STALLED = """
import sys
from symprob.algebra.worker import worker
from symprob.answers.solver import Solver
from symprob.cli import main

def answer(*_):
    worker.call(abs, (1,), 60)
    print(worker.process.pid, flush=True)
    worker.call(pow, (3, 10**9), 60)  # one call in C, during which no thread of the worker runs

Solver.answer = answer
sys.exit(main(["-e", "find 1"]))
"""


@pytest.mark.parametrize("whole_group", [True, False])
def test_an_interrupt_ends_a_busy_worker(whole_group):
    with subprocess.Popen([sys.executable, "-c", STALLED], env=ENVIRONMENT, start_new_session=True, **PIPES) as process:
        worker = int(process.stdout.readline())
        (os.killpg if whole_group else os.kill)(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60), process.returncode) == ((b"", b""), 130)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@pytest.mark.parametrize("suffix", [".prob", ".tex", ".json", ".ipynb"])
@pytest.mark.parametrize("content", [bytes(range(256)), bytes(1000)], ids=["any bytes", "zeros"])
def test_a_binary_file_is_refused(tmp_path, capfd, monkeypatch, suffix, content):
    monkeypatch.setenv("SYMPROB_DEBUG", "1")
    (tmp_path / f"a{suffix}").write_bytes(content)
    assert main([str(tmp_path / f"a{suffix}")]) == 2
    output, messages = capfd.readouterr()
    assert not output and "UTF-8" in messages and "\0" not in messages


def test_no_kind_of_link_lets_an_input_be_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"notes.md": "$P(A) = 1 - 0.5 = 0.5$", "facts.prob": "P(A) = 0.5"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "hard.md").hardlink_to("notes.md")
    (tmp_path / "here").symlink_to(".")
    for output in ("hard.md", "here/notes.md", "here/facts.prob"):
        assert main(["notes.md", "--facts", "facts.prob", "-f", "text", "-o", output]) == 2
    with open("facts.prob") as piped:
        assert "is an input" in command("-", "-f", "text", "-o", "facts.prob", stdin=piped).stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


PIGEONS = """
import os, signal, sys, threading
from itertools import combinations
from symprob.answers.solver import Solver
from symprob.cli import main
from symprob.decide.smt import System

def answer(*_):
    seats = [[f"p{pigeon}_{hole}" for hole in range(15)] for pigeon in range(16)]
    script = [f"(declare-const {seat} Bool)" for row in seats for seat in row]
    script += [f"(assert (or {' '.join(row)}))" for row in seats]
    script += [f"(assert (not (and {a} {b})))" for hole in zip(*seats) for a, b in combinations(hole, 2)]
    system = System("".join(script), linear=sys.argv[1] == "linear")
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    system.solve("true")

Solver.answer = answer
sys.exit(main(["-e", "find 1"]))
"""


@pytest.mark.parametrize("kind", ["linear", "nonlinear"])
def test_an_interrupt_is_not_lost_in_z3(kind):
    done = subprocess.run([sys.executable, "-c", PIGEONS, kind], env=ENVIRONMENT, timeout=120, **PIPES)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def spinning(marker):
    """An engine that never looks at the clock for one question, and that swallows what is raised in it."""
    answer = Solver.answer

    def stubborn(solver, question):
        if marker not in plain(question.expression):
            return answer(solver, question)
        solver.facts = ()  # left in disorder
        for _ in range(2):
            with suppress(Exception):
                while True:
                    pass
        return answer(solver, question)

    return stubborn


@pytest.mark.parametrize("in_thread", [False, True])
def test_work_that_ignores_the_clock_is_stopped_and_spoils_no_later_answer(monkeypatch, in_thread):
    symprob.run("P(A) = 1/4; P(not A) = ?")
    monkeypatch.setattr(Solver, "answer", spinning("17"))
    job = partial(symprob.run, "P(A) = 1/4; find 17; P(not A) = ?", timeout=1)
    with ThreadPoolExecutor() as pool:
        stopped, later = pool.submit(job).result() if in_thread else job()
    assert stopped.status == "unknown" and "time limit of 1 s" in stopped.text()
    assert later.value == Fraction(3, 4)


def test_one_vast_power_inside_sympy_is_stopped():
    (answer,) = symprob.run("X ~ Geometric(1/3); P(X > 10^9) = ?", timeout=1)
    assert answer.status == "unknown"


def test_work_that_fills_the_memory_is_stopped(monkeypatch):
    def hoard(*_):
        kept = []
        while True:
            kept.append(list(range(2000)) if sum(range(20_000)) else None)

    monkeypatch.setattr(watchdog, "MOST_MEGABYTES", 20)
    monkeypatch.setattr(Solver, "answer", hoard)
    (answer,) = symprob.run("find 1", timeout=60)
    assert "memory than the limit of 20 MB" in answer.text()


def test_work_is_stopped_in_a_module_that_is_being_imported(tmp_path, monkeypatch):
    (tmp_path / "worked_example.py").write_text("import symprob\nanswer = symprob.derive('17', timeout=0.1)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(Solver, "answer", spinning("17"))
    assert import_module("worked_example").answer.status == "unknown"


def test_a_chain_that_is_stopped_leaves_the_givens_of_its_section(monkeypatch):
    read = Reader.read

    def stopped_at_line_3(reader, passage):
        if passage.chain.lines[0] == 3:
            raise watchdog.Stopped
        return read(reader, passage)

    monkeypatch.setattr(Reader, "read", stopped_at_line_3)
    text = "Let $P(A) = 0.3$.\n\n$P(B) = 0.1 + 0.1$\n\nSo $P(A^c) = 1 - P(A) = 1 - 0.2 = 0.8$."
    assert [verdict.status for verdict in check_document(text, ".md").verdicts] == ["unknown", "wrong"]
