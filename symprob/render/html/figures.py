"""A question's figures on a web page. With sliders, their geometry is run on formulas and printed as JavaScript."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from symprob.algebra.evaluate import constant
from symprob.algebra.exact import reduced
from symprob.answers.figures.records import Known, Tree, every
from symprob.layout.blocks import Paragraph
from symprob.layout.decimals import approximation
from symprob.layout.figures import Figure, area
from symprob.layout.figures.shapes import Easel, Length
from symprob.layout.figures.wording import caption
from symprob.render.figures import svg
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import And, Named, Relation, Term
from symprob.terms.numbers import places
from symprob.terms.spelling import plain
from symprob.terms.spelling.boxes import Box
from symprob.terms.tree import substitute
from symprob.terms.wording import Phrase, Text

if TYPE_CHECKING:
    from symprob.answers.figures.sliders import Sliders
    from symprob.render.html import Html

PATIENCE = 10
"""Seconds in which to solve a problem again in symbols."""
RESET = Phrase("Back to the givens", "Вернуть исходные данные", "恢复已知值")
STILL = Phrase("There are no sliders: {reason}.", "Ползунков нет: {reason}.", "没有滑块：{reason}。")


def panel(page: Html, figures: Sequence[Figure]) -> str:
    movable = [figure for figure in figures if isinstance(figure.subject, Tree)]
    remark = ""
    try:
        if movable and (found := _sliders(movable)):
            still = (_still(page, figure) for figure in figures if not isinstance(figure.subject, Tree))
            return "\n".join([Moving(page, found).panel(movable), *still])
    except GaveUp as limit:
        remark = page.paragraph(Paragraph(STILL(reason=limit.reason).text(page.style.lang), "aside"))
    return "\n".join(_still(page, figure) for figure in figures) + remark


def _sliders(figures: Sequence[Figure]) -> Sliders | None:
    from symprob.answers.figures.sliders import sliders

    with time_limit(PATIENCE):
        return sliders(_trees(figures))


def _trees(figures: Sequence[Figure]) -> list[Tree]:
    return [figure.subject for figure in figures if isinstance(figure.subject, Tree)]


def _still(page: Html, figure: Figure) -> str:
    return _framed(page, Themed(page).picture(figure, figure.drawing(svg.easel(page))), figure.caption)


def _framed(page: Html, picture: str, words: Text) -> str:
    def piece(part: str | Term) -> str:
        if not isinstance(part, And | Relation) or page.folder.width(page.printer.box(part)) > page.room:
            return page.prose((part,), 1000 if page.printer.marks else None)
        return page.display(page.printer.box(part))

    under = f"<figcaption>{''.join(map(piece, words))}</figcaption>" if words else ""
    return f"<figure>\n{picture}\n{under}</figure>"


class Themed(svg.Svg):
    def colour(self, name: str) -> str:
        return f"var(--{name})"


class Moving(Easel, Themed):
    """Both the easel on which a geometry is worked out in formulas, and the pen that notes where each one goes."""

    page: Html

    def __init__(self, page: Html, sliders: Sliders) -> None:
        from symprob.algebra.script import Script

        plain_easel = svg.easel(page)
        Easel.__init__(self, plain_easel.measure, plain_easel.room, plain_easel.height, page.style.lang)
        self.page, self.sliders = page, sliders
        self.script = Script({symbol: _exact(given) for symbol, given in sliders.free.items()})
        self.moving: list[Length] = []
        self.numbers: dict[Term, Known] = {}

    def panel(self, figures: Sequence[Figure]) -> str:
        page, script, name = self.page, self.script, f"panel{len(self.page.scripts)}"
        trees = _trees(figures)
        drawings = [figure.drawing(self) for figure in figures]
        captions = [caption(tree, self.lang, self.shown) for tree in trees]
        controls = [*map(self._control, self.sliders.givens), self._answer(trees[0])]
        unmarked = page.printer
        page.printer = unmarked.marked({place: self._mark(index) for index, place in enumerate(self.numbers)})
        pictures = [_framed(page, self.picture(f, d), c) for f, d, c in zip(figures, drawings, captions, strict=True)]
        rows = "\n".join(before + page.prose(text, 1000) + after for before, text, after in controls)
        page.printer = unmarked
        numbers = [self.size(known) for known in self.numbers.values()]
        limits = list(map(script.condition, self.sliders.limits))
        areas = [tree for tree in trees if tree.kind == "area"]
        strips = [self.size(branch.chance) / area.THINNEST for tree in areas for branch in every(tree.branches)]
        function = script.function(lengths=self.moving, numbers=numbers, limits=limits, strips=strips)
        widened = f'<p class="aside widened"{" hidden" * (not any(map(area.caveat, areas)))}>'
        pictures.append(f"{widened}{area.WIDENED.words(self.lang)}</p>" * bool(areas))
        options = json.dumps({"digits": min(page.style.digits, 12), "comma": page.printer.notation.decimal_comma})
        page.scripts.append(f"connect(document.getElementById('{name}'), {options}, {function});")
        reset = f'<button type="reset">{RESET.words(self.lang)}</button>'
        form = f'<form autocomplete="off" hidden>\n{rows}\n{reset}</form>'
        return f'<section class="panel" id="{name}">\n<div>{"".join(pictures)}</div>\n{form}\n</section>'

    def _control(self, given: Known) -> tuple[str, Text, str]:
        value = _exact(given)
        step = max(places(value, 8) or 0, 2 + (0 < min(value, 1 - value) < 0.05))
        text = (self.equation(given),)
        follows = f' disabled data-follows="{list(self.numbers).index(self.shown(given))}"'
        more = follows * (given not in self.sliders.free.values())
        slider = f'<input type="range" min="0" max="1" step="{10**-step:.{step}f}" value="{float(value)!r}"{more}>'
        return "<label>", text, f"{slider}</label>"

    def _answer(self, tree: Tree) -> tuple[str, Text, str]:
        """The question's own expression, or else what the marked leaves give."""
        known = tree.result
        if (formula := self.sliders.formulas.get(tree.asked)) and (known is None or known.quantity != tree.asked):
            known = Known(tree.asked, reduced(substitute(formula, {s: k.value for s, k in self.sliders.free.items()})))
        if known is None:
            return "", (), ""
        rounded = approximation(known.value, self.page.style.digits)
        shown = self.shown(Known(known.quantity, rounded or known.value))
        return "<output>", (Relation(known.quantity, "≈" if rounded else "=", shown),), "</output>"

    # As an easel

    def shown(self, known: Known) -> Term:
        """A stand-in as wide as the number may get, which is replaced when it is printed."""
        place = Named("0" * max(7, len(plain(known.value))), Relation(known.quantity, "=", known.value))
        self.numbers[place] = known
        return place

    def size(self, known: Known) -> Length:
        return self.script.formula(self.sliders.formulas[known.quantity])

    def most(self, a: Length, b: Length) -> Length:
        return self.script.most(a, b)

    def least(self, a: Length, b: Length) -> Length:
        return self.script.least(a, b)

    # As a pen

    def _mark(self, index: int) -> Callable[[Box], Box]:
        box = self.page.printer.inline([*self.numbers.values()][index].value)
        return lambda _: ("live", (("index", str(index)), box))

    def lengths(self, **attributes: list[Length]) -> str:
        """An attribute that moves lists the places of its lengths in the script's array."""
        notes = ""
        for name, lengths in attributes.items():
            if not all(isinstance(length, float | int) for length in lengths):
                notes += f' data-{name}="{" ".join(str(len(self.moving) + i) for i in range(len(lengths)))}"'
                self.moving += [svg.EM * length for length in lengths]
        start = {name: [*map(self.script.initially, lengths)] for name, lengths in attributes.items()}
        return super().lengths(**start) + notes


def _exact(given: Known) -> Fraction:
    return constant(given.value) or Fraction(0)
