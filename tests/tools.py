"""Outside programs that some tests need. Without one a test is skipped, but in CI it fails."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
ROOT = TESTS.parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "SYMPROB_DEBUG": "1"}
COMMAND = [sys.executable, "-m", "symprob"]


def need(what, found=None):
    """The path of a program. With `found`, anything else that may be missing."""
    found = shutil.which(what) if found is None else found
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def command(*arguments, **options):
    options = {"capture_output": True, "encoding": "utf-8", "env": ENVIRONMENT, "timeout": 120, **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], **options)


def compile_latex(source, folder):
    """Compile with the engine that the source asks for, and return the PDF. An overfull box is a failure."""
    engine = need("lualatex" if "lualatex" in source.partition("\n")[0] else "pdflatex")
    (folder / "page.tex").write_text(source, encoding="utf-8")
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    done = subprocess.run([engine, *options, "page.tex"], cwd=folder, capture_output=True, timeout=600)
    log = (folder / "page.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"^(?:Overfull|Missing character).*", log, re.MULTILINE) == []
    return folder / "page.pdf"


def pdf_text(pdf, *options):
    return subprocess.run([need("pdftotext"), *options, pdf, "-"], capture_output=True, check=True).stdout.decode()


def katex_faults(markdown):
    """What strict KaTeX says of each formula that it refuses."""
    need("KaTeX (run `npm install` in tests/)", (TESTS / "node_modules" / "katex").is_dir())
    done = subprocess.run([need("node"), TESTS / "katex.js"], input=markdown.encode(), capture_output=True, check=True)
    return done.stdout.decode().splitlines()
