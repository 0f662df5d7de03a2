"""One file, from its bytes to its answers. Its extension says whether it is a problem, a document or a saved proof."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from symprob.api.answers import Answers
from symprob.api.work import work
from symprob.layout.blocks import Style
from symprob.syntax.documents import SUFFIXES
from symprob.syntax.files import located
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError
from symprob.terms.nodes import Record
from symprob.terms.problem import Fact, Part
from symprob.terms.statements import Joint, Network

MOST_BYTES = 50_000_000
STANDARD_INPUT = "-"
NOT_TEXT = "this is not UTF-8 text; save the file as UTF-8"


class Settings(Record, frozen=True):
    """`facts` are those that a document is checked against, and `sources` are the files that they came from."""

    style: Style
    strict: bool
    timeout: float
    facts: tuple[Fact, ...] | None = None
    sources: tuple[Path, ...] = ()


def read_text(name: str) -> str:
    try:
        with open(0 if name == STANDARD_INPUT else name, "rb", closefd=name != STANDARD_INPUT) as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"the file is larger than {MOST_BYTES // 10**6} MB, which is the limit", file=name)
        if b"\0" in content:  # as in UTF-16 and in most binary files
            raise InputError(NOT_TEXT, file=name)
        return content.decode("utf-8-sig")
    except OSError as fault:
        raise InputError(f"cannot read the file: {fault.strerror}", file=name) from None
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        raise InputError(NOT_TEXT, line, file=name) from None


def read_facts(name: str) -> tuple[tuple[Fact, ...], tuple[Path, ...]]:
    """The facts in a file, and every file that they came from."""
    path = Path(name)
    try:
        parts = read_problem(read_text(name), path.parent).parts
    except InputError as error:
        raise placed(error, name) from None
    if any(part.name for part in parts):
        raise InputError("a file of facts has no parts: its facts apply to the whole document", file=name)
    return parts[0].facts if parts else (), (path.absolute(), *named_files(parts, path.parent))


def named_files(parts: Iterable[Part], folder: Path) -> tuple[Path, ...]:
    statements = (fact.statement for part in parts for fact in part.facts)
    names = {each.file for each in statements if isinstance(each, Joint | Network) and each.file}
    return tuple(located(name, folder) for name in names)


def placed(error: InputError, name: str) -> InputError:
    return InputError(error.message, error.line, error.column, error.source, error.file or name)


def answer_file(name: str, settings: Settings, text: str | None = None) -> Answers:
    """The text is read from the file of that name, unless it is given."""
    sources = settings.sources
    if text is None:
        text, sources = read_text(name), (Path(name).absolute(), *sources)
    try:
        return _answered(name, text, settings, sources)
    except InputError as error:
        raise placed(error, name) from None


def _answered(name: str, text: str, settings: Settings, sources: Sequence[Path]) -> Answers:
    suffix, folder = Path(name).suffix.lower(), Path(name).parent
    if suffix in SUFFIXES:
        from symprob.api.documents import Findings
        from symprob.marking.documents import check_document

        report = check_document(text, suffix, settings.facts, settings.strict, settings.timeout)
        return Findings(report, settings.style, name, sources)
    if suffix == ".json":
        from symprob.api.saved import replay

        return Answers(replay(text, settings.strict, settings.timeout), settings.style, name, sources)
    if settings.facts is not None:
        raise InputError("--facts is for a document that is being checked; a problem states its own facts")
    problem = read_problem(text, folder)
    if not any(part.questions for part in problem.parts):
        raise InputError("there is no question here; ask one, as in P(A | B) = ?")
    worked = work(problem, settings.strict, settings.timeout)
    return Answers([worked], settings.style, name, (*sources, *named_files(problem.parts, folder)))
