"""A proof as the lines that a reader sees: lemmas numbered, small steps folded in, a reason beside each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symprob.kernel.law import find_law
from symprob.kernel.proof import Chain, Proof, Step
from symprob.layout.blocks import Block, Equations, Line, Paragraph, Style
from symprob.layout.decimals import approximation
from symprob.layout.elimination import is_unreadable, summary
from symprob.terms.nodes import Product, Ratio, Relation, Term
from symprob.terms.wording import Phrase, Sentence, Text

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
            supposing = chain.supposing
            self._count += chain is not last
            number = None if chain is last else self._count
            blocks.append(Equations(tuple(self._lines(chain, chain is last)), number, answer and chain is last))
            if not supposing:
                self._numbers.setdefault(chain.conclusion, number)
            elif number:
                self._numbers[chain.conclusion] = number
        if self.style.detail == "full" and last.steps and (labels := _bayes_labels(last.start, last.steps[0])):
            relation = Relation(last.start, "∝", Product((labels[1][0], labels[2][0])))
            blocks.append(Paragraph(self._text(PROPORTIONAL(relation=relation)), "aside"))
        return blocks

    def _lines(self, chain: Chain, last: bool) -> Iterator[Line]:
        again = chain.conclusion in self._numbers and len(chain.steps) > 1 and not chain.supposing
        groups = [list(chain.steps)] if again else self._grouped(chain.steps)
        if not groups:
            yield Line(chain.start, "=", chain.start)
        for group in groups:
            step, first = group[-1], group is groups[0]
            labels = _bayes_labels(chain.start, step) if first and self.style.detail == "full" else ()
            brought = (r.target if each.backwards else r.replacement for each in group for r in each.rewrites)
            closing = last and group is groups[-1] and step.relation == "="
            yield Line(
                chain.start if first else None,
                chain.conclusion.operator if again else step.relation,
                step.result,
                self._text(self._citing("lemma", [chain.conclusion])) if again else self._reason(group, chain),
                tuple(_laws(group)),
                tuple(term for term in dict.fromkeys(brought) if term != step.result),
                tuple((term, self._text(label())) for term, label in labels),
                approximation(step.result, self.style.digits) if closing else None,
            )

    def _grouped(self, steps: Sequence[Step]) -> list[list[Step]]:
        """The steps that share a line, of which only the last result is shown."""
        groups = [[step] for step in steps[:1]]
        for before, step in pairwise(steps):
            if before.relation == step.relation == "=" and self._folds(before, step, len(groups) == 1):
                groups[-1].append(step)
            else:
                groups.append([step])
        return groups

    def _folds(self, step: Step, following: Step, first: bool) -> bool:
        laws, next_laws = set(_laws([step])), set(_laws([following]))
        if self.style.detail == "full":
            return False
        if self.style.detail == "brief":
            numbers_in = next_laws <= {"arithmetic", "algebra"} and not laws <= {"arithmetic", "algebra"}
            return not (first or numbers_in)
        if step.backwards != following.backwards:
            return False
        if laws == {"distribution"}:
            return True
        if laws <= VALUES:
            return next_laws <= VALUES
        return not first and laws <= SMALL and next_laws <= SMALL

    def _citing(self, law: str, cited: Sequence[Term]) -> Sentence:
        title = find_law(law).title()
        numbers = tuple(f"({n})" for n in sorted({self._numbers.get(term) or 0 for term in cited} - {0}))
        numbers = numbers if len(numbers) <= 4 else (numbers[0], "…", numbers[-1])
        phrase = {"lemma": BY, "combination": SOLVING}.get(law, CITING)
        return phrase(law=title, numbers=numbers) if numbers else title

    def _reason(self, group: Sequence[Step], chain: Chain) -> Text:
        reasons: list[Sentence] = []
        for law in _laws(group):
            cited = [a for step in group for r in step.rewrites if r.law == law for a in r.arguments]
            if law != "arithmetic" or self.style.detail == "full":
                reasons.append(self._citing(law, [term for term in cited if term != chain.conclusion]))
        between = "；" if self.style.lang == "zh" else "; "
        texts = dict.fromkeys(map(self._text, reasons))
        return tuple(piece for text in texts for piece in (between, *text))[1:]

    def _text(self, sentence: Sentence) -> Text:
        return sentence.text(self.style.lang)


def _laws(steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(rewrite.law for step in steps for rewrite in step.rewrites))


def _bayes_labels(start: Term, step: Step) -> tuple[tuple[Term, Phrase], ...]:
    match step.result:
        case Ratio(Product((likelihood, prior)), evidence) if _laws([step]) == ["bayes"]:
            return (start, POSTERIOR), (likelihood, LIKELIHOOD), (prior, PRIOR), (evidence, EVIDENCE)
    return ()
