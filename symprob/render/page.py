"""What every format does with sheets: the order of their parts, and a line of a derivation as boxes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from symprob.layout.blocks import Block, Equations, Grid, Line, Paragraph, Section, Sheet, Style
from symprob.terms.nodes import Statistic, Term
from symprob.terms.problem import Notation
from symprob.terms.spelling.boxes import Box, row
from symprob.terms.spelling.printer import Printer
from symprob.terms.spelling.statements import Listed, said
from symprob.terms.tree import remembered
from symprob.terms.wording import Phrase, Text, harmless, joined_text

SHEET, PART, QUESTION = 1, 2, 3
GIVEN = Phrase("Given: ", "Дано: ", "已知：")
SEPARATOR = Phrase("; ", "; ", "；")
STOP = Phrase(".", ".", "。")


class Heading(Block, frozen=True):
    """That of a SHEET, a PART or a QUESTION."""

    text: Text
    level: int
    new_page: bool = False


class Givens(Block, frozen=True):
    facts: tuple[Text, ...]


class Renderer(ABC):
    """A block is set by the method that has its class's name in lower case, so a new block is a new method."""

    printer: Printer
    bookish = False
    """Whether fractions stack, and functions have their own signs."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.states_facts = style.standalone or style.worksheet
        self.shows_changes = False

    def document(self, sheets: Sequence[Sheet], titled: bool = False) -> str:
        return self.assemble(self.stream(sheets, titled))

    def stream(self, sheets: Sequence[Sheet], titled: bool = False) -> Iterator[Block]:
        """The blocks in reading order. The notation changes on the way, so set each before taking the next."""
        if self.style.worksheet:
            from symprob.layout.worksheet import worksheet

            sheets = worksheet(sheets, self.style.lang)
        for place, sheet in enumerate(sheets):
            self.use(chosen(sheet.notation, self.style))
            if sheet.title and (titled or len(sheets) > 1):
                yield Heading((sheet.title,), SHEET, new_page=self.style.worksheet and place > 0)
            for section in sheet.sections:
                if section.notation:
                    self.use(chosen(section.notation, self.style))
                yield from self.section(section)

    def section(self, section: Section) -> Iterator[Block]:
        if section.title:
            yield Heading(section.title, PART)
        if self.states_facts:
            if section.facts:
                yield Givens(section.facts)
            yield from section.tables
        for solution in section.solutions:
            if solution.question and (self.states_facts or not solution.evident):
                yield Heading(solution.question, QUESTION)
            yield from solution.blocks

    def block(self, block: Block) -> str:
        method: Callable[[Block], str] = getattr(self, type(block).__name__.lower())
        return method(block)

    def use(self, notation: Notation) -> None:
        self.printer = _printer(self.bookish, self.style.lang, notation)

    def sides(self, block: Equations, braced: bool = True) -> list[tuple[Box | None, Box]]:
        """Each line as boxes. A right side starts with its relation."""
        last = len(block.lines) - 1
        return [self._sides(line, block.answer and place == last, braced) for place, line in enumerate(block.lines)]

    def _sides(self, line: Line, boxed: bool, braced: bool) -> tuple[Box | None, Box]:
        left = line.left
        if line.relation == "~" and isinstance(left, Statistic) and left.name == "distribution":
            left = Listed(left.arguments, (left.given,) if left.given else ())
        marks: dict[Term, Callable[[Box], Box]] = {}
        if line.wrong or (self.shows_changes and not boxed):
            form = "wrong" if line.wrong else "changed"
            marks = dict.fromkeys(line.changed, lambda box: (form, (box,)))
        braces = {term: _brace(self.phrase(label)) for term, label in line.braces if braced}
        printer = self.printer.marked(marks | braces)
        right = printer.box(line.right)
        parts = [printer.sign(line.relation)] if line.relation else []
        parts.append(("boxed", (right,)) if boxed else right)
        if line.approximately:
            parts += ("relation", "≈"), printer.box(line.approximately)
        return None if left is None else self.printer.marked(braces).box(left), row(*parts)

    def phrase(self, text: Text) -> Box:
        """Running text inside mathematics."""
        return _phrase(self.printer, text)

    def givens(self, block: Givens) -> str:
        lang = self.style.lang
        listed = joined_text(SEPARATOR.words(lang), block.facts)
        return self.paragraph(Paragraph((GIVEN.words(lang), *listed, STOP.words(lang))))

    @abstractmethod
    def assemble(self, blocks: Iterator[Block]) -> str:
        """The whole output."""

    @abstractmethod
    def heading(self, block: Heading) -> str: ...

    @abstractmethod
    def paragraph(self, block: Paragraph) -> str: ...

    @abstractmethod
    def equations(self, block: Equations) -> str: ...

    @abstractmethod
    def grid(self, block: Grid) -> str: ...


@cache
def _printer(bookish: bool, lang: str, notation: Notation) -> Printer:
    """Shared, since a printer remembers what it has printed."""
    if not bookish:
        return Printer(lang, notation)
    from symprob.terms.spelling.book import Book

    return Book(lang, notation)


def _brace(label: Box) -> Callable[[Box], Box]:
    """A mark that names only the first occurrence of its term."""
    unused = [label]
    return lambda box: ("brace", (box, unused.pop())) if unused else box


@remembered
def _phrase(printer: Printer, text: Text) -> Box:
    pieces = worded(text, printer.language)
    return row(*(("text", piece) if isinstance(piece, str) else printer.inline(piece) for piece in pieces))


def worded(text: Text, lang: str) -> Iterator[str | Term]:
    """The text with each statement in it as words around mathematics, and neighbouring words as one string."""
    words = ""
    for piece in text:
        inner = None if isinstance(piece, str) else said(piece, lang)
        for part in worded(inner.text(lang), lang) if inner else (piece,):
            if isinstance(part, str):
                words += harmless(part)
            else:
                yield from (words, part) if words else (part,)
                words = ""
    if words:
        yield words


@cache
def chosen(own: Notation, style: Style) -> Notation:
    """The signs to print. Words are how signs are typed, so `not`, `and` and `or` become ¬, ∩ and ∪."""
    comma = own.decimal_comma or style.lang == "ru"
    negation = own.negation if own.negation in ("'", "^c", "bar") else ""
    if style.notation == "sets":
        return Notation(negation or ("^c" if style.lang == "en" else "bar"), "∩", "∪", comma)
    if style.notation == "logic":
        return Notation("¬", "∧", "∨", comma)
    logic = own.conjunction == "∧" or own.disjunction == "∨"
    conjunction = own.conjunction if own.conjunction in (",", "∩") else "∧" if logic else "∩"
    disjunction = "∨" if logic and own.disjunction != "∪" else "∪"
    return Notation(negation or "¬", "," if style.notation == "comma" else conjunction, disjunction, comma)
