"""Every example in the manual runs, and prints what the manual says it does."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from runpy import run_path

import pytest
from tools import COMMAND, ENVIRONMENT, ROOT, command, need

import symprob
from symprob.cli import main

BLOCK = re.compile(r"^```(prob|python)\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.prob"))


def blocks(kind):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for found in BLOCK.finditer(text):
            if found[1] == kind:
                yield pytest.param(found[2], found[3], id=f"{page.stem}:{text.count(chr(10), 0, found.start()) + 1}")


@pytest.mark.parametrize(("problem", "output"), list(blocks("prob")))
def test_problems(problem, output):
    answers = symprob.run(problem, folder=ROOT / "examples")
    assert "unknown" not in [answer.status for answer in answers] or output
    if output:
        assert answers.text().strip() == output.strip()


@pytest.mark.parametrize("page", sorted({param.id.partition(":")[0] for param in blocks("python")}))
def test_python(page, tmp_path):
    """A page's blocks are one program. Those that claim a result assert it."""
    program = "\n".join(param.values[0] for param in blocks("python") if param.id.startswith(f"{page}:"))
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=ENVIRONMENT, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def fenced(page, kinds):
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


INSTALLS = re.compile(r"python3 -m venv|pip install|apt install|python -m benchmarks")
"""Commands that are not for a test to run. CI runs the README's."""


@pytest.fixture
def shell(tmp_path):
    """Runs a line in a folder that has the examples, with `symprob` on the path."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "symprob").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    (tmp_path / "symprob").chmod(0o755)
    environment = {**ENVIRONMENT, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}

    def run(line):
        if not line.startswith("symprob"):
            need(line.split()[0])
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": 300}
        return subprocess.run(["sh", "-c", line], cwd=tmp_path, env=environment, **options)

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "sh")], ids=lambda page: page.stem)
def test_commands(page, shell, tmp_path):
    """They run in order, and `test.prob` is the page's first problem."""
    (tmp_path / "test.prob").write_text("".join(fenced(page, "prob")[:1]), encoding="utf-8")
    for line in "".join(fenced(page, "sh")).splitlines():
        if not INSTALLS.match(line):
            done = shell(line)
            assert (done.returncode, done.stderr) == (0, ""), line


@pytest.mark.parametrize("session", [session for page in PAGES for session in fenced(page, "console")])
def test_commands_with_their_output(session, shell):
    line, _, output = session.removeprefix("$ ").partition("\n")
    done = shell(line)
    assert not done.stderr and done.stdout == output


def test_notebook_cells(tmp_path):
    cells = [cell for page in PAGES for cell in fenced(page, "ipython")]
    program = f"import IPython\nfor cell in {cells!r}: IPython.InteractiveShell.instance().run_cell(cell).raise_error()"
    environment = {**ENVIRONMENT, "IPYTHONDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"1/6" in done.stdout


def test_the_json_example():
    page = ROOT / "docs" / "command.md"
    shown, _ = json.JSONDecoder().raw_decode(fenced(page, "json")[0])
    true = json.loads(symprob.run(fenced(page, "prob")[0]).render("json"))
    del true["answers"][0]["steps"][1:]
    assert (shown["answers"], shown.keys()) == (true["answers"], true.keys())


def test_every_option_is_in_the_manual(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    options = set(re.findall(r"(?<= )--?[a-z]+", capsys.readouterr().out))
    assert "--timeout" in options and options <= set(
        re.findall(r"`(--?[a-z]+)", (ROOT / "docs/command.md").read_text("utf-8"))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_block_is_of_a_kind_that_is_run(page):
    kinds = re.findall(r"^```(.*?)\n.*?^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert set(kinds) <= {"prob", "text", "python", "sh", "console", "ipython", "json"}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path):
    done = command(path, "-f", "json")
    assert done.returncode in (0, 1), done.stderr
    assert '"status": "unknown"' not in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    targets = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_table_of_laws_is_current():
    assert (ROOT / "docs" / "laws.md").read_text(encoding="utf-8") == run_path(ROOT / "docs" / "laws.py")["page"]()
