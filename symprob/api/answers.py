"""Answers as Python objects: immutable, picklable, and typeset in Jupyter."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from msgspec.structs import asdict, replace

from symprob.answers.verdicts import Detail, Verdict
from symprob.api.work import guarded, passes
from symprob.layout.blocks import Block, Equations, Sheet, Style
from symprob.layout.sheet import Worked, sheet
from symprob.render import FORMATS, data, render
from symprob.terms.errors import InputError
from symprob.terms.nodes import Term, Weights
from symprob.terms.problem import Part, Problem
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
    worked: Worked
    style: Style

    def __init__(self, worked: Worked, style: Style) -> None:
        self.__dict__.update(worked=worked, style=style)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("answers cannot be changed")

    __delattr__ = __setattr__

    def _sheet(self, style: Style) -> Sheet:
        with guarded():
            return sheet("", self.worked, style)

    def render(self, format: str = "text", **options: Unpack[Options]) -> str:
        """What the command prints in this format."""
        if format not in FORMATS:
            raise InputError(f"format is one of {', '.join(FORMATS)}, not {format!r}")
        style = styled(self.style, options)
        with guarded():
            return render([sheet("", self.worked, style)], format, style)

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

    def _outputs(self) -> list[str | Picture]:
        from symprob.render.notebook import outputs

        with guarded():
            return outputs(self._sheet(self.style), self.style)

    @property
    def _ipython_display_(self) -> Callable[[], None] | None:
        """With figures, an answer is several outputs. Without, IPython is to ask for its one representation."""
        if not any(verdict.figures for verdicts in self.worked.verdicts for verdict in verdicts):
            return None
        from symprob.render.notebook import show

        return lambda: show(self._outputs(), repr(self))

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_markdown_(self) -> str:
        from symprob.render.markdown import Notebook

        with guarded():
            return Notebook(self.style).document([self._sheet(self.style)])


class Answer(_Shown):
    """The answer to one question. Each key that its status has in JSON is also an attribute, such as `lower`."""

    symbols: tuple[Any, ...]
    """The caller's own SymPy symbols. To SymPy, one with assumptions differs from a bare one of the same name."""

    def __init__(self, worked: Worked, style: Style, symbols: tuple[Any, ...] = ()) -> None:
        super().__init__(worked, style)
        self.__dict__.update(symbols=symbols)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and (self.worked, self.style) == (other.worked, other.style)

    def __hash__(self) -> int:
        return hash((self.status, self.line))

    @property
    def verdict(self) -> Verdict:
        return self.worked.verdicts[0][0]

    @property
    def status(self) -> str:
        return self.verdict.status

    @property
    def line(self) -> int:
        return self.verdict.question.line

    @property
    def ok(self) -> bool:
        """Whether the command would exit with status 0."""
        return passes(self.verdict)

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
            return tuple(data.steps(self._blocks()))

    def json(self) -> dict[str, Any]:
        with guarded():
            return data.answer(self.verdict, self._blocks(), self.style.lang)

    def _blocks(self) -> tuple[Block, ...]:
        return self._sheet(self.style).sections[0].solutions[0].blocks

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("worked", "style", "symbols"):
            raise AttributeError(name)
        return self._detail(name)

    def _detail(self, name: str) -> Any:
        details = self.verdict.details()
        if name not in details:
            raise AttributeError(f"an answer whose status is {self.status!r} has no attribute {name!r}")
        with guarded():
            if name in data.AS_IN_SYMPY:
                return _for_sympy(details[name], self.symbols)
            return data.encoded(details[name], self.style.lang, as_in_sympy=False)

    def _repr_latex_(self) -> str | None:
        """Front ends read this as mathematics alone, so an answer with prose leaves it to Markdown."""
        return self._repr_markdown_() if all(isinstance(block, Equations) for block in self._blocks()) else None


class Answers(_Shown, tuple[Answer, ...]):
    """A problem's answers, in order. Together they are shown as the command shows the problem."""

    def __new__(cls, worked: Worked, style: Style) -> Self:
        answers = [
            Answer(Worked(Problem((_alone(part, verdict),), worked.problem.notation), ((verdict,),)), style)
            for part, verdicts in zip(worked.problem.parts, worked.verdicts, strict=True)
            for verdict in verdicts
        ]
        return super().__new__(cls, answers)

    def __reduce__(self) -> tuple[Any, ...]:
        return Answers, (self.worked, self.style)


def _alone(part: Part, verdict: Verdict) -> Part:
    return Part("", part.facts, (verdict.question,))


def _for_sympy(detail: Detail, symbols: tuple[Any, ...]) -> Any:
    from symprob.algebra.printing import value_of

    if isinstance(detail, list):
        return tuple(_for_sympy(each, symbols) for each in detail)
    if isinstance(detail, Weights):
        return dict(zip(*_for_sympy([[*detail.values], [*detail.weights]], symbols), strict=True))
    value: Any = value_of(detail) if isinstance(detail, Term) else detail
    own = {bare: mine for bare in getattr(value, "free_symbols", ()) for mine in symbols if mine.name == bare.name}
    return value.xreplace(own) if own else value
