"""Figures as blocks. Each has one geometry, which every format draws, a caption, and a form that needs no drawing."""

from __future__ import annotations

from collections.abc import Iterator

from symprob.answers.figures.records import Graph, Plot, Tree, Undrawn
from symprob.answers.verdicts import Table, Verdict
from symprob.layout.blocks import Block, Grid, Paragraph, Style
from symprob.layout.figures import area, network, plot, table, tree
from symprob.layout.figures.shapes import Drawing, Easel
from symprob.layout.figures.wording import caption, listed, undrawn
from symprob.terms.wording import Text

Subject = Tree | Graph | Plot | table.Cells


class Figure(Block, frozen=True):
    kind: str
    subject: Subject
    caption: Text

    def drawing(self, easel: Easel) -> Drawing:
        match self.subject:
            case Tree("tree"):
                return tree.draw(self.subject, easel)
            case Tree():
                return area.draw(self.subject, easel)
            case Graph():
                return network.draw(self.subject, easel)
            case Plot():
                return plot.draw(self.subject, easel)
        return table.draw(self.subject, easel)

    def listed(self, lang: str) -> Grid:
        """The same content as a plain table."""
        return listed(self.subject, lang)


def blocks(verdict: Verdict, style: Style) -> Iterator[Block]:
    lang = style.lang
    for subject in verdict.figures:
        match subject:
            case Undrawn(kind, reason):
                yield Paragraph(undrawn(kind, reason).text(lang), "aside")
            case Tree("table"):
                yield from _tables(subject, verdict, style)
            case Tree(kind):
                yield Figure(kind, subject, caption(subject, lang))
            case Graph() | Plot():
                yield Figure("network" if isinstance(subject, Graph) else "plot", subject, caption(subject, lang))


def _tables(cases: Tree, verdict: Verdict, style: Style) -> Iterator[Figure]:
    """Natural frequencies for two hypotheses, the Bayes table for more, and both in full detail."""
    people, lang, full = table.population(cases), style.lang, style.detail == "full"
    can_be_bayes = bool(cases.posteriors) and not any(isinstance(note, Table) for note in verdict.notes)
    if cases.densities and not can_be_bayes:
        return
    counts = people and (len(cases.branches) <= 2 or full or table.data_size(cases) == people)
    if counts or not can_be_bayes:
        yield Figure("table", table.frequencies(cases, people, lang), caption(cases, lang, people=people))
    if can_be_bayes and (full or not counts):
        yield Figure("table", table.bayes(cases, lang), caption(cases, lang))
