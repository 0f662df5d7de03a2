"""A proof as the lines that a reader sees: lemmas numbered, small steps folded in, a reason beside each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Proof, Step
from symprob.layout.blocks import Block, Equations, Line, Paragraph, Style
from symprob.layout.combinations import multiples
from symprob.layout.decimals import approximation
from symprob.layout.elimination import is_unreadable, summary
from symprob.terms.nodes import Product, Ratio, Relation, Term
from symprob.terms.tree import remembered
from symprob.terms.wording import Phrase, Sentence, Text, joined_text

BY = Phrase("by {numbers}", "в силу {numbers}", "由 {numbers}")
CITING = Phrase("{law}: {numbers}", "{law}: {numbers}", "{law}：{numbers}")
SOLVING = Phrase("solving {numbers}", "решаем {numbers}", "由 {numbers} 解得")
SUPPOSING = Phrase("If {conditions}:", "Если {conditions}:", "若 {conditions}：")
PRIOR = Phrase("prior", "априорная вероятность", "先验概率")
LIKELIHOOD = Phrase("likelihood", "правдоподобие", "似然")
EVIDENCE = Phrase("evidence", "полная вероятность", "全概率")
POSTERIOR = Phrase("posterior", "апостериорная вероятность", "后验概率")
PROPORTIONAL = Phrase(
    "posterior ∝ likelihood × prior: {relation}",
    "Апостериорная вероятность ∝ правдоподобие × априорная вероятность: {relation}",
    "后验 ∝ 似然 × 先验：{relation}",
)

VALUES = {"given", "stated", "lemma", "certain", "impossible", "null"}
"""The laws that put a number in."""
SMALL = VALUES | {"complement", "same-event", "partition"}
WORKING = {"arithmetic", "algebra"}

Citation = tuple[str, tuple[int, ...]]
"""A law, and the numbers of the lemmas that it uses, with 0 for an earlier answer."""


class Narrator:
    """Tells the proofs of one part of a problem in turn, so that no lemma is shown twice."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self._numbers: dict[Term, int | None] = {}
        self._count = 0

    def blocks(self, proof: Proof, answer: bool = True) -> list[Block]:
        *lemmas, last = proof.chains
        blocks = summary(proof.chains, self.style)
        lemmas = [chain for chain in lemmas if not is_unreadable(chain)]
        supposing: tuple[Term, ...] = ()
        for chain in [*(lemma for lemma in lemmas if lemma.conclusion not in self._numbers), last]:
            if chain.supposing and chain.supposing != supposing:
                blocks.append(Paragraph(self._text(SUPPOSING(conditions=chain.supposing))))
            supposing, conclusion = chain.supposing, chain.conclusion
            number = None
            if chain is not last:
                number = self._count = self._count + 1
            lines = self._lines(chain, conclusion)
            if chain is last and chain.steps and chain.steps[-1].relation == "=":
                lines[-1] = replace(lines[-1], approximately=approximation(chain.end, self.style.digits))
            blocks.append(Equations(tuple(lines), number, answer and chain is last))
            if not supposing:
                self._numbers.setdefault(conclusion, number)
            elif number:
                self._numbers[conclusion] = number
        if self.style.detail == "full" and last.steps and (labels := _bayes_labels(last.start, last.steps[0])):
            relation = Relation(last.start, "∝", Product((labels[1][0], labels[2][0])))
            blocks.append(Paragraph(self._text(PROPORTIONAL(relation=relation)), "aside"))
        return blocks

    def _lines(self, chain: Chain, conclusion: Relation) -> list[Line]:
        if not chain.steps:
            return [Line(chain.start, "=", chain.start)]
        if conclusion in self._numbers and len(chain.steps) > 1 and not chain.supposing:
            reason = _reason((("lemma", self._cited([conclusion])),), self.style.lang)
            lines = [replace(self._line(chain.steps, conclusion), relation=conclusion.operator, reason=reason)]
        elif self.style.detail != "full" and any("almost-sure" in _laws(step) for step in chain.steps):
            # The case of an event of probability 0 repeats the main argument with a term gone.
            lines = [replace(self._line(chain.steps, conclusion), relation=conclusion.operator)]
        else:
            lines = [self._line(group, conclusion) for group in self._grouped(chain.steps)]
        labels = _bayes_labels(chain.start, chain.steps[0]) if self.style.detail == "full" else ()
        braces = tuple((term, self._text(label())) for term, label in labels if lines[0].laws == ("bayes",))
        return [replace(lines[0], left=chain.start, braces=braces), *lines[1:]]

    def _line(self, steps: Sequence[Step], conclusion: Relation) -> Line:
        """One line for a run of steps, of which only the last result is shown."""
        last = steps[-1]
        arguments: dict[str, list[Term]] = {}
        changed: dict[Term, None] = {}
        for step in steps:
            for rewrite in step.rewrites:
                arguments.setdefault(rewrite.law, []).extend(rewrite.arguments)
                changed[rewrite.target if step.backwards else rewrite.replacement] = None
        changed.pop(last.result, None)
        citations = [
            (law, self._cited([term for term in terms if term != conclusion]) if self._count else ())
            for law, terms in arguments.items()
            if law != "arithmetic" or self.style.detail == "full"
        ]
        reason = _reason(tuple(citations), self.style.lang)
        if list(arguments) == ["combination"] and (added := multiples(last.rewrites[0], self._numbers)):
            reason = self._text(added)
        return Line(None, last.relation, last.result, reason, tuple(arguments), tuple(changed))

    def _cited(self, terms: Sequence[Term]) -> tuple[int, ...]:
        return tuple(sorted({self._numbers[term] or 0 for term in terms if term in self._numbers}))

    def _grouped(self, steps: Sequence[Step]) -> list[list[Step]]:
        """The steps that share a line."""
        groups = [[steps[0]]]
        for before, step in pairwise(steps):
            if before.relation == step.relation == "=" and self._folds(before, step, len(groups) == 1):
                groups[-1].append(step)
            else:
                groups.append([step])
        return groups

    def _folds(self, step: Step, following: Step, first: bool) -> bool:
        if self.style.detail == "full":
            return False
        laws, next_laws = _laws(step), _laws(following)
        if self.style.detail == "brief":
            numbers_in = next_laws <= WORKING and not laws <= WORKING
            return not (first or numbers_in)
        if step.backwards != following.backwards:
            return False
        if laws == {"distribution"} or laws | next_laws == {"complement", "additivity"}:
            return True
        if laws <= VALUES:
            return next_laws <= VALUES
        return not first and laws <= SMALL and next_laws <= SMALL

    def _text(self, sentence: Sentence) -> Text:
        return sentence.text(self.style.lang)


@remembered
def _reason(citations: tuple[Citation, ...], lang: str) -> Text:
    texts = dict.fromkeys(sentence.text(lang) for citation in citations for sentence in _citing(*citation))
    return joined_text("；" if lang == "zh" else "; ", texts)


def _citing(law: str, lemmas: Sequence[int]) -> Iterator[Sentence]:
    title, numbers = find_law(law).title(), tuple(f"({number})" for number in lemmas if number)
    if not numbers or (law == "lemma" and 0 in lemmas):
        yield title
    if numbers:
        phrase = {"lemma": BY, "combination": SOLVING}.get(law, CITING)
        yield phrase(law=title, numbers=numbers if len(numbers) <= 4 else (numbers[0], "…", numbers[-1]))


def _laws(step: Step) -> set[str]:
    return {rewrite.law for rewrite in step.rewrites}


def _bayes_labels(start: Term, step: Step) -> tuple[tuple[Term, Phrase], ...]:
    match step.result:
        case Ratio(Product((likelihood, prior)), evidence) if _laws(step) == {"bayes"}:
            return (start, POSTERIOR), (likelihood, LIKELIHOOD), (prior, PRIOR), (evidence, EVIDENCE)
    return ()
