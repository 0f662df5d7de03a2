"""What the words around a formula say about it, in English, Russian and Chinese. They only ever silence an alarm."""

from __future__ import annotations

import re
from fractions import Fraction

from symprob.syntax.documents.passages import ITEM, Passage
from symprob.syntax.latex.spellings import IFF, THEN
from symprob.terms.nodes import Event, Term


def _any(words: str, signs: str = "") -> re.Pattern[str]:
    """Whole words in any case, with `_` for a space; and signs or Chinese words, which stand anywhere."""
    whole = "|".join(words.split()).replace("_", r"\s+")
    return re.compile("|".join([rf"\b(?:{whole})\b", *signs.split()]), re.IGNORECASE)


_DISOWNED = _any(
    r"""wrong(?:ly)?(?!_(?:answer|result|diagnos|guess)) incorrect(?:ly(?!_(?:class|ident|diagn)))? mistake\w*
    fallac\w+ misconception\w* erroneous\w* tempt\w+ pitfalls? flaw\w* bogus absurd paradox\w* contradict\w* nonsense
    confus\w+ naively disprove counter-?examples? claims? argue[sd]? invalid untrue which_of_the
    (?:is|are|or|be|generally|general,?)_false(?![\s-]*(?:posit|negat|alarm))
    (?:common|the|an|this)_error(?!_(?:rate|prob|occ))
    (?:not|\w+n't|never|cannot)_(?:\w+_){0,2}?(?:true|hold|the_case|correct|right|valid|follow|mean|imply|general)
    (?:not|\w+n't|never|cannot)_(?:\w+_){0,2}?(?:say|write|conclude|think|assume|equal)
    (?:might|may|could|would|often|people|students)_(?:\w+_)?(?:think|guess|say|write|expect|conclude|believe|answer)
    неверн\w* не_верн\w* ошибочн\w* ошибк\w+ заблужден\w* нельзя неправильн\w* противореч\w* верно_ли парадокс\w*""",
    "错误的 错解 误区 误以为 误认为 不成立 不正确 不一定 不能 矛盾 下列 悖论 易错 錯誤 [❌✗✘]",
)
_ERROR = _any(r"wrong\w* incorrect\w* mistake\w* error неверн\w* ошиб\w* неправильн\w*", "错 錯 [❌✗✘]")
_ASKED = _any(
    "whether check test(?:ing)?_(?:if|for) verify independent_(?:if|iff|when|means) would проверим", r"是否 判断 \? ？"
)
_SUPPOSED = _any(
    r"""suppos\w+ assum\w+ if iff let given_that imagine when(?:ever)? unless such_that provided satisf\w+ want need
    require\w* пусть если предположим допустим когда условию""",
    "假设 假定 假如 如果 若 设 已知 当 满足",
)
_PROVIDED = _any(r"provided if where when assum\w+ suppos\w+ for при если где", "条件 若 如果 当 其中")
_CONDITION = re.compile(
    r"(?i)[ ,]*(?:holds |is true )?(?:only |exactly |just |precisely )?(?:if|iff|when|unless|implies|means)\b"
    r"|[ ,]*(?:только|тогда и|если|когда)\b|\s*(?:时|当且仅当)"
)
_IF_THEN = re.compile(r"(?is)\bif\b.*\bthen\b|\bесли\b.*\bто\b|(?:若|如果).*(?:则|那么)")
_REASON = _any(
    r"since because know told definition_of_(?!cond)\w* case here так_как поскольку известно", "因为 由于 由题意"
)
_EQUAL_CHANCES = _any(
    r"""equally equiprobable equal_(?:prior|prob|chance)\w* uniform\w* symmetr\w+ fair at_random
    same_(?:prior|prob)\w* cancel\w* constant ignor\w+ drop\w* omit\w* proportional
    равновероятн\w* равновозможн\w* симметр\w* одинаков\w* наугад""",
    "等可能 等概率 对称 相同 常数 忽略",
)
_VARIED = _any(
    r"""instead another different again updat\w+ new second_(?:test|time) next_example what_if this_time
    другой теперь_пусть повторн\w+""",
    "另一 再次 更新 改为",
)
_EXAMPLE = _any("for_(?:example|instance) consider например рассмотрим", "例如 考虑")
_QUIZ = _any(
    r"""true\s*(?:or|/)\s*false t/f which_of_the prove_or_(?:disprove|give|find) верны_ли верно_ли да\W+нет
    какие_из vrai_ou_faux""",
    "判断题 判断下列 选择题 是非题",
)
_DEFINED = re.compile(r"\$([A-Z])(?:[^$]{0,6}\$\s*(?:be\b|denotes?|is the event|[—–]|表示|为)|\S{0,5}\s*=\s*\\\{)")
_NUMBERED = re.compile(r"\n\n\W{0,20}\d+(?:\.\d+)*[.)、]")
_KINDS = _any(r"independent exclusive disjoint независим\w+ несовмест\w+", "独立 互斥 不相容")
_CLASS = _any("for two events для", "事件")
_CONCLUDED = _any(
    r"""so thus hence therefore then answer gives? get obtain found find follows
    значит тогда ответ получ\w+ итак следовательно""",
    "所以 因此 故 则 得",
)
_LINK = re.compile(r"(?i)[\s,;，、]*(?:and|that|and that|or|but|и|а|且|和)?\s*")
_SENTENCE_END = re.compile(r"[.!?](?=\s+[^a-zа-я\s])|[。！？]|" + ITEM)
_NUMBER = re.compile(
    r"(\d{1,9}(?:[.,]\d{1,12})?)\s*(\\?%|percent)?(?:\s*(?:/|in|out of|из|\}\{)\s*([1-9][\d,]{0,12}))?"
)


class Prose:
    """The words around one chain. Its sentence may have begun before the `last` chain."""

    def __init__(self, passage: Passage, last: Prose | None, same_subject: bool = False) -> None:
        self.passage = passage
        self._adjacent = len(passage.before.split()) < 3
        labelled = re.search(rf"[\d:|{ITEM}]", "".join((passage.before, *passage.chain.said)))
        self.continues = same_subject and self._adjacent and not labelled
        """Whether it takes up the left side of the chain just before it, as the next line of one calculation."""
        sentences = _SENTENCE_END.split(passage.before.rstrip() + " ")
        begun = last.sentence if last and len(sentences) == 1 and _LINK.fullmatch(passage.before) else ""
        self.sentence: str = (begun + sentences[-1] + " ".join(passage.chain.said))[-400:]
        after = _SENTENCE_END.split(passage.after.lstrip(" .,\n") + " A")
        self._after = passage.after[: passage.after.find(after[0]) + len(after[0]) + 1][:200]
        self._near = " ".join([*sentences[-2:-1], self.sentence, self._after])

    @property
    def disowned(self) -> bool:
        """The formula may be shown as an example of an error."""
        return bool(_DISOWNED.search(f"{self.passage.heading} {self._near}")) or r"\questeq" in self.passage.chain.signs

    @property
    def called_an_error(self) -> bool:
        """It is called an error in so many words, as even a sum of numbers may be."""
        return self.disowned and bool(_ERROR.search(f"{self.passage.heading} {self._near}"))

    @property
    def asked(self) -> bool:
        """The formula may be put to the test, as the condition of independence is."""
        return bool(_ASKED.search(self._near))

    @property
    def supposed(self) -> bool:
        """The formula may be a hypothesis or a definition, or be drawn from one."""
        said = self.passage.chain.said
        return bool(_SUPPOSED.search(self.sentence)) or self._conditional or IFF in said or THEN in said[-1:]

    @property
    def hypothesis(self) -> bool:
        return self._conditional or (self.supposed and not self.concluded)

    @property
    def _conditional(self) -> bool:
        return bool(_CONDITION.match(self.passage.after) or _IF_THEN.search(self.sentence))

    @property
    def states_a_condition(self) -> bool:
        """`provided P(B) > 0` claims nothing."""
        comparison = not {"=", r"\approx", r"\propto"}.intersection(self.passage.chain.signs)
        return comparison and bool(_PROVIDED.search(self.sentence))

    @property
    def states_a_law(self) -> bool:
        """It may state a law for events of some kind, and say nothing of the example in hand."""
        words = f"{self.sentence} {self._after}"
        return bool(_KINDS.search(words)) and (self.supposed or bool(_CLASS.search(words)))

    @property
    def listed(self) -> bool:
        """It follows another formula with next to no words between."""
        return self._adjacent and not self.concluded

    @property
    def new_supposition(self) -> bool:
        """A supposition starts since the last chain."""
        return bool(_SUPPOSED.search(self.passage.before))

    @property
    def gives_a_reason(self) -> bool:
        """A reason is given in words."""
        return bool(_REASON.search(self.sentence))

    @property
    def equal_chances(self) -> bool:
        """Equal chances are spoken of, which let factors cancel."""
        return bool(_EQUAL_CHANCES.search(self.passage.before + self._near))

    @property
    def quiz(self) -> bool:
        """Statements are listed for the reader to judge."""
        return bool(_QUIZ.search(f"{self.passage.heading} {self.passage.before} {self.passage.after[:80]}"))

    @property
    def varied(self) -> bool:
        """The words speak of a change."""
        return bool(_VARIED.search(self.passage.before))

    @property
    def defined(self) -> set[Term]:
        """The events whose meaning the words give."""
        return set(map(Event, _DEFINED.findall(self.passage.before)))

    @property
    def new_example(self) -> bool:
        """Another example, or another round of the same one, may have begun."""
        before = self.passage.before
        numbered = _NUMBERED.search(before) or (ITEM in before and re.search(r"\d", before.rpartition(ITEM)[2]))
        return bool(self.varied or self.defined or numbered or _EXAMPLE.search(before))

    @property
    def concluded(self) -> bool:
        return self.continues or bool(_CONCLUDED.search(self.passage.before[-60:]))

    @property
    def numbers(self) -> set[Fraction]:
        """The probabilities that the words before it mention, and their complements."""
        found = set()
        for digits, percent, out_of in _NUMBER.findall(self.passage.before):
            value = Fraction(digits.replace(",", ".")) / (100 if percent else int(out_of.replace(",", "") or 1))
            found |= {value, 1 - value} if 0 < value < 1 else set()
        return found
