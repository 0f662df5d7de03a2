"""The command, as a user runs it."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
import sys
from fractions import Fraction
from multiprocessing import get_context

import pytest
from tools import COMMAND, ENVIRONMENT, command

from symprob.cli import batch, main, progress
from symprob.terms.wording import columns

MEDICAL = "P(D)=1%; P(T|D)=0.99; P(T|~D)=5%; P(D|T)=?"


@pytest.fixture
def symprob(capfd, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder: its status, its output and its messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYMPROB_DEBUG", "1")

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run


def test_the_medical_test_from_standard_input():
    done = command("-", input="\ufeff" + MEDICAL.replace("; ", "\r\n"))
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"P\(D \| T\) = P\(T \| D\) P\(D\) / P\(T\) +Bayes' theorem", lines[0])
    assert lines[-1].strip() == "= 1/6 ≈ 0.1667"
    assert {line.index("=") for line in lines} == {9}


def test_a_numeric_problem_loads_neither_sympy_nor_z3():
    script = f"import sys, symprob.cli as c; c.main(['-e', {MEDICAL!r}, '-f', 'json']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert not {"sympy", "z3", "multiprocessing"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (MEDICAL, 0),
        ("P(A) = 0.5; P(B) = ?", 1),
        ("P(A) = 2; P(A) = ?", 1),
        ("P(A) = 0; P(B | A) = ?", 1),
        ("P(A) = 1/3; check P(A) = 0.33", 0),
        ("P(A) = 1/3; check P(A) = 0.5", 1),
        ("P(A = ?", 2),
        ("P(A) = 0.5", 2),
    ],
)
def test_exit_status(symprob, text, status):
    assert symprob("-e", text)[0] == status


def test_strict_fails_what_is_only_rounded(symprob):
    assert symprob("-e", "P(A) = 1/3; check P(A) = 0.33", "--strict")[0] == 1


def test_json_steps_are_whole_relations(symprob):
    (answer,) = json.loads(symprob("-e", MEDICAL, "-f", "json")[1])["answers"]
    assert (answer["status"], answer["value"], answer["provided"]) == ("value", "1/6", [])
    first = answer["steps"][0]
    assert (first["laws"], first["lhs"], first["rhs"]) == (["bayes"], "P(D | T)", "P(T | D) P(D) / P(T)")
    checks = "".join(f"\ncheck {step['lhs']} = {step['rhs']}" for step in answer["steps"])
    assert symprob("-e", MEDICAL + checks, "--strict")[0] == 0


@pytest.mark.parametrize(
    ("expression", "value"),
    [("0.0594", "297/5000"), ("1/10^5000", "1/1" + "0" * 5000), ("e^1 / 2", "exp(1)/2"), ("p^2", "p**2")],
    ids=range(4),
)
def test_json_values_are_as_sympy_prints_them(symprob, expression, value):
    assert json.loads(symprob("-e", f"find {expression}", "-f", "json")[1])["answers"][0]["value"] == value


def test_one_bad_file_does_not_stop_the_others(symprob, tmp_path):
    (tmp_path / "typo.prob").write_text("P(A) = 0.5\nP(A | = ?")
    (tmp_path / "binary.prob").write_bytes(b"\x89PNG\xff")
    (tmp_path / "good.prob").write_text(MEDICAL)
    names = ["typo.prob", "binary.prob", "missing.prob", ".", "good.prob"]
    status, output, messages = symprob(*names, "-f", "json")
    results = [json.loads(line) for line in output.splitlines()]
    assert status == 2
    assert [(result["file"], "error" in result) for result in results] == [(n, n != "good.prob") for n in names]
    assert results[0]["error"]["line"] == 2
    assert "typo.prob:2:" in messages and "^" in messages and "UTF-8" in messages


@pytest.mark.parametrize(
    ("name", "sign"), [("a.tex", "\\begin{align*}"), ("a.md", "```math"), ("a.typ", "frac(1, 6)"), ("a.json", '"1/6"')]
)
def test_the_extension_picks_the_format(symprob, tmp_path, name, sign):
    assert symprob("-e", MEDICAL, "-o", name) == (0, "", "")
    assert sign in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    "arguments",
    [["-o", "a.docx"], ["-o", "a.pdf", "-f", "latex"], ["--digits", "0"], ["--timeout", "-1"], ["-o", "x/a.md"]],
)
def test_bad_options_are_refused(symprob, tmp_path, arguments):
    status, output, messages = symprob("-e", MEDICAL, *arguments)
    assert (status, output, list(tmp_path.iterdir())) == (2, "", [])
    assert messages


def test_an_input_is_never_overwritten(symprob, tmp_path):
    files = {"a.prob": 'data "rows.csv"; P(X = a) = ?', "rows.csv": "X,Y\na,c\nb,d\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.txt").symlink_to("a.prob")
    for output in ("a.prob", "link.txt", "rows.csv"):
        status, _, messages = symprob("a.prob", "-f", "text", "-o", output)
        assert status == 2 and "is an input" in messages
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize("arguments", [["a.prob"], ["notes.md", "--facts", "a.prob"]])
def test_data_named_as_on_windows_is_not_overwritten(symprob, tmp_path, arguments):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "rows.csv").write_text("X,Y\na,c\nb,d\n")
    (tmp_path / "a.prob").write_text(r'data "data\rows.csv"; P(X = a) = ?')
    (tmp_path / "notes.md").write_text("$P(X = a) = 1/2$")
    status, _, messages = symprob(*arguments, "-f", "text", "-o", "data/rows.csv")
    assert status == 2 and "is an input" in messages
    assert (tmp_path / "data" / "rows.csv").read_text() == "X,Y\na,c\nb,d\n"


def test_an_unreadable_calculation_in_json(symprob, tmp_path):
    (tmp_path / "notes.md").write_text(r"$P(A) = \unheard{3} = 2$")
    (tmp_path / "facts.prob").write_text("P(A) = 0.5")
    status, output, _ = symprob("notes.md", "--facts", "facts.prob", "-f", "json")
    assert (status, [answer["status"] for answer in json.loads(output)["answers"]]) == (1, ["unknown"])


def test_a_failed_run_leaves_the_output_as_it_was(symprob, tmp_path):
    (tmp_path / "out.tex").write_text("earlier")
    assert symprob("-e", MEDICAL, "-e", "P(", "-o", "out.tex")[0] == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def sums(folder, count):
    for number in range(count):
        (folder / f"{number}.prob").write_text(f"P(A) = {number}/{count}; P(not A) = ?")
    return [str(folder / f"{number}.prob") for number in range(count)]


@pytest.fixture
def handing_over(monkeypatch):
    """Other processes get all the inputs that they may."""
    take = batch._Batch.take

    def after_handing_over(shared):
        shared.timer.join()
        return take(shared)

    monkeypatch.setattr(batch, "PATIENCE", 0)
    monkeypatch.setattr(batch, "cores", lambda: 2)
    monkeypatch.setattr(batch._Batch, "take", after_handing_over)


def test_a_pipe_of_the_shell_is_read_among_many_files(symprob, tmp_path, handing_over):
    reading, writing = os.pipe()
    os.write(writing, MEDICAL.encode())
    os.close(writing)
    status, output, _ = symprob(*sums(tmp_path, 3), f"/dev/fd/{reading}")
    os.close(reading)
    assert status == 0 and "1/6" in output


def test_the_processes_of_a_notebook_outlive_the_command(symprob, tmp_path, handing_over):
    with get_context("spawn").Pool(1) as pool:
        worker = pool.apply(os.getpid)
        assert symprob(*sums(tmp_path, 3))[0] == 0
        assert pool.apply_async(os.getpid).get(60) == worker


def test_other_processes_give_their_results_in_order(symprob, tmp_path, monkeypatch, handing_over):
    monkeypatch.setattr("symprob.cli.jobs._perform", None)  # so that this process cannot do the work
    output = symprob(*sums(tmp_path, 40), "-f", "json")[1]
    values = [Fraction(json.loads(line)["answers"][0]["value"]) for line in output.splitlines()]
    assert values == [1 - Fraction(number, 40) for number in range(40)]


@pytest.mark.parametrize(("ending", "status"), [("interrupt", 130), ("closed pipe", 141), ("killed", -9)])
def test_ends_cleanly_with_no_process_left(tmp_path, ending, status):
    script = (
        "import sys; from symprob.cli import batch, main; batch.PATIENCE = 0; batch.cores = lambda: 2; sys.exit(main())"
    )
    arguments = [sys.executable, "-c", script, *sums(tmp_path, 5) * 1000]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, env=ENVIRONMENT, start_new_session=True, **pipes) as process:
        for _ in range(1500):
            process.stdout.readline()
        if ending == "closed pipe":
            process.stdout.close()
        elif ending == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        messages = process.communicate(timeout=60)[1]  # this waits for every process that holds the pipes
        assert process.returncode == status
        assert messages == b"" or ending == "killed"


def on_a_terminal(text, **variables):
    screen, terminal = pty.openpty()
    environment = {**ENVIRONMENT, "TERM": "xterm", "NO_COLOR": "", **variables}
    subprocess.run([*COMMAND, "-e", text], stdout=terminal, env=environment, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        return shown.read(10_000).decode()


def test_a_terminal_is_coloured_unless_asked_not_to_be():
    coloured, bare = on_a_terminal(MEDICAL, COLUMNS="120"), on_a_terminal(MEDICAL, COLUMNS="120", NO_COLOR="1")
    assert "\x1b[" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == bare


def test_a_terminal_is_fitted():
    shown = on_a_terminal(MEDICAL.replace("D", "患病的人"), COLUMNS="50", NO_COLOR="1")
    assert max(map(columns, shown.splitlines())) <= 50
    assert "1/6" in shown


def test_progress_shows_on_a_terminal_only(symprob, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    assert symprob(*sums(tmp_path, 3))[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "/3 files" in symprob(*sums(tmp_path, 3))[2]


def test_the_bar_is_drawn_on_a_real_terminal_and_wiped_off(tmp_path):
    script = "import sys; from symprob.cli import main, progress; progress.DELAY = 0; sys.exit(main())"
    screen, terminal = pty.openpty()
    arguments = [sys.executable, "-c", script, *sums(tmp_path, 4)]
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, env=ENVIRONMENT, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        drawn = shown.read(10_000).decode()
    assert "█" * 12 + "░" * 12 + " 2/4 files" in drawn and re.search("\r +\r$", drawn)
    assert "█" not in done.stdout.decode()


def test_a_write_that_fails_halfway_leaves_the_output_as_it_was(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tmp_path / "out.tex").write_text("earlier")
    environment = {**ENVIRONMENT, "PYTHONDONTWRITEBYTECODE": "1"}
    done = command("-e", MEDICAL, "-o", tmp_path / "out.tex", preexec_fn=small_disk, env=environment)
    assert done.returncode == 2 and "cannot write" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("line", ['data "{}.csv"; P(X = a) = ?', 'network "{}.bif"; P(X = a) = ?'])
@pytest.mark.parametrize("name", ["../outside/secret", "link", "door/secret", "door/../outside/secret"])
def test_no_file_is_read_from_outside(symprob, tmp_path, monkeypatch, line, name):
    inside, outside = tmp_path / "inside", tmp_path / "outside"
    inside.mkdir()
    outside.mkdir()
    (inside / "door").symlink_to(outside)
    for suffix in (".csv", ".bif"):
        (outside / f"secret{suffix}").write_text("X,Y\na,hidden\n")
        (inside / f"link{suffix}").symlink_to(outside / f"secret{suffix}")
    (inside / "a.prob").write_text(line.format(name))
    (inside / "notes.md").write_text("$P(A) = 1$")
    monkeypatch.chdir(inside)
    for arguments in (["a.prob"], ["-e", line.format(name)], ["notes.md", "--facts", "a.prob"]):
        status, output, messages = symprob(*arguments)
        assert (status, output) == (2, "") and "lies outside" in messages and "hidden" not in messages


def test_roots_and_irrational_bounds_have_decimals(symprob):
    facts = "P(A) = P(B) = P(C) = p; independent A, B, C"
    assert "≈ 0.8042" in symprob("-e", f"{facts}; solve P(at least 2 of (A, B, C)) = 0.9 for p")[1]
    assert "≈ 0.7071" in symprob("-e", "P(A)^2 <= 1/2; P(A) = ?")[1]
