"""What a page is made of. The language is already chosen; the format is not."""

from __future__ import annotations

from symprob.terms.nodes import Record, Term
from symprob.terms.problem import Notation
from symprob.terms.wording import Text


class Style(Record, frozen=True):
    """The reader's choices. `notation` is `sets`, `logic`, `comma`, or empty to follow the user's own spelling."""

    detail: str = "normal"
    lang: str = "en"
    notation: str = ""
    digits: int = 4
    standalone: bool = False
    worksheet: bool = False


class Line(Record, frozen=True):
    """`left relation right`, where a line that continues the one above has no left side.

    `changed` are the subterms of the right side that this line brings in or, if it is `wrong`, that are at fault.
    `braces` name subterms from below. `approximately` is the decimal that follows an exact result.
    """

    left: Term | None
    relation: str
    right: Term
    reason: Text = ()
    laws: tuple[str, ...] = ()
    changed: tuple[Term, ...] = ()
    braces: tuple[tuple[Term, Text], ...] = ()
    approximately: Term | None = None
    wrong: bool = False


class Block(Record, frozen=True):
    """A piece of a solution that stands on lines of its own."""


class Equations(Block, frozen=True):
    """An aligned chain. A lemma has a number to be cited by; the chain that ends in the `answer` has it boxed."""

    lines: tuple[Line, ...]
    number: int | None = None
    answer: bool = False


class Paragraph(Block, frozen=True):
    """`tone` is empty, `good`, `bad`, `aside`, or `item` for one of a list."""

    text: Text
    tone: str = ""

    @property
    def leads_in(self) -> bool:
        """Whether it introduces the next block, and so stays on the same page."""
        return any(isinstance(last, str) and last.rstrip().endswith((":", "：")) for last in self.text[-1:])


class Grid(Block, frozen=True):
    """A table whose first row is its header."""

    rows: tuple[tuple[Text, ...], ...]


class Solution(Record, frozen=True):
    """The question is `evident` when the blocks show it well enough, so that a fragment can do without it.

    Where it is set without its answer, the blocks that are `posed` go with it.
    """

    question: Text
    blocks: tuple[Block, ...]
    evident: bool = False
    posed: tuple[Block, ...] = ()


class Section(Record, frozen=True):
    """A part of a problem: the facts that it adds, some as `tables`, and its questions with their answers."""

    title: Text
    facts: tuple[Text, ...]
    solutions: tuple[Solution, ...]
    tables: tuple[Block, ...] = ()
    notation: Notation | None = None
    """The sheet's, unless this part comes from another input."""


class Sheet(Record, frozen=True):
    """One input, laid out."""

    title: str
    sections: tuple[Section, ...]
    notation: Notation
