"""Every example in the manual runs, and prints what the manual says it does."""

import re
import subprocess
import sys
from runpy import run_path

import pytest
from tools import ENVIRONMENT, ROOT, command

import symprob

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
