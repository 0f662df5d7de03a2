"""The command line."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from symprob.api.answers import CHOICES, Options, styled
from symprob.api.saving import format_of
from symprob.api.work import TIMEOUT
from symprob.layout.blocks import Style
from symprob.render import FORMATS
from symprob.terms.errors import InputError

DESCRIPTION = """Exact, checked, step-by-step derivations in probability.

  symprob -e "P(D)=1%; P(T|D)=0.99; P(T|~D)=5%; P(D|T)=?"
"""
STATUSES = """exit status:
  0  every answer is a value, proved, correct or rounded
  1  there is some other answer
  2  some input was refused
"""


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "symprob", description=DESCRIPTION, epilog=STATUSES, formatter_class=RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    files = "a .prob to answer, a .tex, .md, .Rmd, .qmd or .ipynb to check, a .json to replay, or - for standard input"
    add("files", nargs="*", metavar="FILE", help=files)
    add("-e", dest="texts", action="append", default=[], metavar="TEXT", help="a problem, with ; between statements")
    add("-f", "--format", choices=[*FORMATS, "json"], help="the default is text")
    add("-o", "--output", type=Path, metavar="FILE", help="its extension picks the format, and adds pdf, svg and png")
    add("--standalone", action="store_true", help="a whole document, not a fragment to \\input or paste")
    add("--worksheet", action="store_true", help="all the questions first, and their solutions after")
    add("--facts", metavar="FILE", help="facts in the symprob language, for a document being checked")
    add("--detail", choices=CHOICES["detail"], default="normal", help="how many steps to show")
    add("--lang", choices=CHOICES["lang"], default="en", help="the language of reasons and verdicts")
    add("--notation", choices=CHOICES["notation"], default="", help="the default follows the problem's own spelling")
    add("--digits", type=int, default=4, metavar="N", help="digits of a decimal approximation (default 4)")
    add("--strict", action="store_true", help="a calculation that is only rounded does not pass")
    add("--timeout", type=float, default=TIMEOUT, metavar="SECONDS", help=f"for each question (default {TIMEOUT:g})")
    add("--version", action="store_true", help="print the version")
    return parser


def parse(arguments: Sequence[str] | None, default: str = "text") -> Namespace:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.version:
        from importlib.metadata import PackageNotFoundError, version

        try:
            print("symprob", version("symprob"))
        except PackageNotFoundError:
            print("symprob, not installed")
        parser.exit()
    if not options.files and not options.texts:
        parser.error("give a file, or a problem after -e")
    if not options.timeout > 0:
        parser.error("--timeout is a positive number of seconds")
    if options.output in (Path("-"), Path("/dev/stdout")):
        options.output = None
    chosen: Any = {name: getattr(options, name) for name in Options.__annotations__}
    try:
        options.style = styled(Style(), chosen)
        options.format = format_of(options.output, options.format) if options.output else options.format or default
    except InputError as error:
        parser.error(error.message)
    return options
