"""Answers as Python objects: immutable, picklable, and typeset in Jupyter."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from msgspec.structs import asdict, replace

from symprob.answers.verdicts import Detail, Verdict
from symprob.api.saving import format_of, protect, save
from symprob.api.work import guarded, passes
from symprob.layout.blocks import Block, Equations, Sheet, Style
from symprob.layout.sheet import Worked, sheet, solutions
from symprob.render import FORMATS, PICTURES, data, render
from symprob.terms.errors import InputError
from symprob.terms.nodes import Term, Weights
from symprob.terms.problem import Fact, Notation, Part, Problem
from symprob.terms.spelling import plain
from symprob.terms.wording import LANGUAGES

if TYPE_CHECKING:
    from symprob.render.notebook import Picture

CHOICES = {"detail": ("brief", "normal", "full"), "lang": LANGUAGES, "notation": ("sets", "logic", "comma")}
MOST_DIGITS = 1000


class Options(TypedDict, total=False):
    """The command's options of the same names."""

    detail: str
    lang: str
    notation: str
    digits: int
    standalone: bool
    worksheet: bool


def styled(style: Style, options: Options) -> Style:
    if not options:
        return style
    style = replace(style, **options)
    for name, value in asdict(style).items():
        if name in CHOICES and value not in CHOICES[name] and (name, value) != ("notation", ""):
            raise InputError(f"{name} is one of {', '.join(CHOICES[name])}, not {value!r}")
    if not isinstance(style.digits, int) or style.digits not in range(1, MOST_DIGITS + 1):
        raise InputError(f"digits is a whole number from 1 to {MOST_DIGITS}, not {style.digits!r}")
    return style


class _Shown:
    """What an answer and a list of answers share: they are immutable, and are printed, saved and displayed alike."""

    problems: tuple[Worked, ...]
    style: Style
    name: str = ""
    sources: tuple[Path, ...] = ()
    """The files that were read."""

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("answers cannot be changed")

    __delattr__ = __setattr__

    def sheets(self, style: Style, title: str = "") -> list[Sheet]:
        return [sheet(title, worked, style) for worked in self.problems]

    def _json(self, style: Style) -> str:
        from symprob.api.saved import saved

        return saved(self.name, self.problems, style)

    def render(self, format: str = "text", **options: Unpack[Options]) -> str:
        """What the command prints in this format."""
        if format != "json" and format not in FORMATS:
            raise InputError(f"format is one of {', '.join(FORMATS)} and json, not {format!r}")
        style = styled(self.style, options)
        with guarded():
            return self._json(style) if format == "json" else render(self.sheets(style), format, style)

    def save(self, path: str | PathLike[str], format: str | None = None, **options: Unpack[Options]) -> None:
        """As the command's `-o` does: the extension picks the format, and may be .pdf, .svg or .png."""
        output, style = Path(path), styled(self.style, options)
        format = format_of(output, format)
        protect(output, self.sources)
        if format in PICTURES:
            from symprob.render.pictures import picture

            with guarded():
                save(output, picture(self.sheets(style), format, style))
        else:
            save(output, self.render(format, **options))

    def text(self, **options: Unpack[Options]) -> str:
        return self.render("text", **options)

    def latex(self, **options: Unpack[Options]) -> str:
        return self.render("latex", **options)

    def beamer(self, **options: Unpack[Options]) -> str:
        return self.render("beamer", **options)

    def markdown(self, **options: Unpack[Options]) -> str:
        return self.render("markdown", **options)

    def typst(self, **options: Unpack[Options]) -> str:
        return self.render("typst", **options)

    def html(self, **options: Unpack[Options]) -> str:
        return self.render("html", **options)

    @property
    def figures(self) -> tuple[Picture, ...]:
        """What `show` asks for, each as SVG."""
        from symprob.render.notebook import Picture

        return tuple(output for output in self._outputs() if isinstance(output, Picture))

    @property
    def ok(self) -> bool:
        """Whether the command would exit with status 0."""
        return all(map(passes, self._verdicts()))

    def _verdicts(self) -> list[Verdict]:
        raise NotImplementedError

    def _outputs(self) -> list[str | Picture]:
        from symprob.render.notebook import outputs

        with guarded():
            return outputs(self.sheets(self.style), self.style)

    @property
    def _ipython_display_(self) -> Callable[[], None] | None:
        """With figures, an answer is several outputs. Without, IPython is to ask for its one representation."""
        if not any(verdict.figures for verdict in self._verdicts()):
            return None
        from symprob.render.notebook import show

        return lambda: show(self._outputs(), repr(self))

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_markdown_(self) -> str:
        from symprob.render.markdown import Notebook

        with guarded():
            return Notebook(self.style).document(self.sheets(self.style))


class Answer(_Shown):
    """The answer to one question. Each key that its status has in JSON is also an attribute, such as `lower`."""

    symbols: tuple[Any, ...]
    """The caller's own SymPy symbols. To SymPy, one with assumptions differs from a bare one of the same name."""
    _keys: Mapping[str, Detail]
    """What a document adds to the answer's own keys."""

    def __init__(
        self,
        worked: Worked,
        style: Style,
        sources: Sequence[Path] = (),
        symbols: tuple[Any, ...] = (),
        keys: Mapping[str, Detail] | None = None,
    ) -> None:
        self.__dict__.update(problems=(worked,), style=style, sources=tuple(sources), symbols=symbols, _keys=keys or {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and (self.problems, self.style) == (other.problems, other.style)

    def __hash__(self) -> int:
        return hash(self.status)

    @property
    def verdict(self) -> Verdict:
        return self.problems[0].verdicts[0][0]

    def _verdicts(self) -> list[Verdict]:
        return [self.verdict]

    @property
    def status(self) -> str:
        return self.verdict.status

    @property
    def line(self) -> int:
        line = self._keys.get("line")
        return line if isinstance(line, int) else self.verdict.question.line

    @property
    def value(self) -> Any:
        """The exact value as a SymPy object, or None when the status is not `value`."""
        return self._detail("value") if self.status == "value" else None

    @property
    def provided(self) -> tuple[str, ...]:
        return tuple(map(plain, self.verdict.provided))

    @property
    def steps(self) -> tuple[data.Step, ...]:
        with guarded():
            return tuple(data.steps(self._blocks(self.style)))

    def json(self, **options: Unpack[Options]) -> dict[str, Any]:
        style = styled(self.style, options)
        with guarded():
            return data.answer(self.verdict, self._blocks(style), style.lang, **self._keys)

    def _blocks(self, style: Style) -> tuple[Block, ...]:
        with guarded():
            return next(solutions([self.verdict], style, alone=True)).blocks

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not self.__dict__:  # it is empty while it is being unpickled
            raise AttributeError(name)
        return self._detail(name)

    def _detail(self, name: str) -> Any:
        details = {**self.verdict.details(), **self._keys}
        if name not in details:
            raise AttributeError(f"an answer whose status is {self.status!r} has no attribute {name!r}")
        with guarded():
            if name in data.AS_IN_SYMPY:
                return _for_sympy(details[name], self.symbols)
            return data.encoded(details[name], self.style.lang, as_in_sympy=False)

    def _repr_latex_(self) -> str | None:
        """Front ends read this as mathematics alone, so an answer with prose leaves it to Markdown."""
        bare = all(isinstance(block, Equations) for block in self._blocks(self.style))
        return self._repr_markdown_() if bare else None


class Answers(_Shown, tuple[Answer, ...]):
    """A problem's answers, in order. Together they are shown as the command shows the problem."""

    def __new__(cls, problems: Sequence[Worked], style: Style, name: str = "", sources: Sequence[Path] = ()) -> Self:
        answers = [
            Answer(alone(verdict, part.facts, worked.problem.notation), style, sources)
            for worked in problems
            for part, verdicts in zip(worked.problem.parts, worked.verdicts, strict=True)
            for verdict in verdicts
        ]
        self = super().__new__(cls, answers)
        self.__dict__.update(problems=tuple(problems), style=style, name=name, sources=tuple(sources))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Answers, (self.problems, self.style, self.name, self.sources)

    def _verdicts(self) -> list[Verdict]:
        return [answer.verdict for answer in self]


def alone(verdict: Verdict, facts: tuple[Fact, ...], notation: Notation) -> Worked:
    """A problem of this one question."""
    return Worked(Problem((Part("", facts, (verdict.question,)),), notation), ((verdict,),))


def _for_sympy(detail: Detail, symbols: tuple[Any, ...]) -> Any:
    from symprob.algebra.printing import value_of

    if isinstance(detail, list):
        return tuple(_for_sympy(each, symbols) for each in detail)
    if isinstance(detail, Weights):
        return dict(zip(*_for_sympy([[*detail.values], [*detail.weights]], symbols), strict=True))
    value: Any = value_of(detail) if isinstance(detail, Term) else detail
    own = {bare: mine for bare in getattr(value, "free_symbols", ()) for mine in symbols if mine.name == bare.name}
    return value.xreplace(own) if own else value
