"""The cell magic `%%symprob`: the cell is a problem, and the line holds the command's options."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from html import escape
from io import StringIO
from typing import Any

from IPython.display import display
from IPython.utils.process import arg_split

from symprob.api.files import Settings, answer_file
from symprob.api.work import guarded
from symprob.cli.command import execute
from symprob.cli.options import parse
from symprob.terms.errors import InputError

TYPESET = "notebook"
FRAME = '<iframe sandbox="allow-scripts" style="width:100%;height:52em;border:0" srcdoc="{}"></iframe>'


def register(shell: Any) -> None:
    shell.register_magic_function(symprob, "cell")


def symprob(line: str, cell: str) -> None:
    """Answer the problem in this cell. The options are the command's, as in `%%symprob --lang ru --detail full`.

    The answer is typeset, unless `-f` asks for a format or `-o` for a file. `-f html` shows the page, with its sliders.
    """
    with suppress(SystemExit):  # a wrong option, or --help: the parser has said what there is to say
        options = parse([*arg_split(line, posix=True), "-e", f"{cell}\n"], TYPESET)
        if options.format == TYPESET and not options.files and not options.facts:
            _typeset(cell, options)
        elif options.format == "html" and not options.output:
            _framed(options)
        else:
            options.format = "text" if options.format == TYPESET else options.format
            execute(options)


def _typeset(cell: str, options: Namespace) -> None:
    try:
        with guarded():
            answers = answer_file("", Settings(options.style, options.strict, options.timeout), cell)
        display(answers)
    except InputError as error:
        print(error, file=sys.stderr)


def _framed(options: Namespace) -> None:
    with redirect_stdout(StringIO()) as page:
        execute(options)
    if page.getvalue():
        display({"text/html": FRAME.format(escape(page.getvalue())), "text/plain": "<an HTML page>"}, raw=True)
