"""The parser's trees as events, and the probabilities and statistics that are taken of them."""

from __future__ import annotations

from symprob.syntax.latex.ellipsis import DOTS, with_runs
from symprob.syntax.latex.names import Names
from symprob.syntax.latex.quantities import COMPARISONS, Quantities
from symprob.syntax.latex.shapes import Node, bare, leaf, mark, parts, scripts, transcript
from symprob.terms.build import IMPOSSIBLE, SURE, both
from symprob.terms.errors import InputError
from symprob.terms.nodes import (
    AllDifferent,
    And,
    Count,
    Do,
    Event,
    Label,
    Name,
    Named,
    Not,
    Odds,
    Or,
    Power,
    Probability,
    Relation,
    Run,
    Span,
    Statistic,
    Symbol,
    Term,
    Values,
    Variable,
)
from symprob.terms.tree import substitute

_COUNTS: dict[tuple[str, ...], str] = {
    words: kind
    for kind, russian, chinese in (
        ("at least", "хотя бы", "至少"),
        ("at most", "не более", "至多"),
        ("exactly", "ровно", "恰有"),
    )
    for words in ((kind, "of"), (russian, "из"), (f"中{chinese}", "个发生"))
}
_DIFFERENT = (("all differ",), ("all different",), ("все различны",), ("互不相同",))
_CONSTANTS = {r"\Omega": SURE, r"\emptyset": IMPOSSIBLE}


class Events:
    """What cannot be looked into, such as `\\{HH, HT\\}` or `2 \\text{ red}`, is an event named by its text."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.quantity = Quantities(names, self.measure)
        self.variable = Quantities(names, self.measure, random=True)

    def measure(self, node: Node) -> Term:
        kind, *marks, about, after = node.children
        name, script = str(kind)[1:], dict(map(mark, marks))
        below, power = script.pop("_", None), script.pop("^", None)
        if script or (power and not leaf(power).isdigit()):
            return Symbol(transcript(node))
        if name == "do":
            raise InputError("do(...) stands where a number belongs")
        if name == "Pr" and all(self.names.meaning(leaf(node), Variable) for node in _listed(about)):
            name = "distribution"
        if name in ("Pr", "odds", "count"):
            event, given = self._arguments(about, after, below)
            measures = {"Pr": Probability, "odds": Odds}
            term: Term = measures[name](event, given) if name in measures else Statistic(name, (event,), given)
        else:
            term = self._statistic(name, about, after, below)
        return Power(term, self.quantity(power)) if power else term

    def _arguments(self, about: Node, after: Node | None, below: Node | None) -> tuple[Term, Term | None]:
        """A subscript names the variables, as in `p_{Y|X}(y|x)`, or else is the condition, as in `P_B(A)`."""
        if after is None and bare(about).data == "divided":
            about, after = parts(bare(about))
        if below and (pairs := self._paired(below, about, after)):
            return both(*pairs[0]), both(*pairs[1]) if pairs[1] else None
        conditions = [self(node) for node in (after, below) if node]
        return self(about), both(*conditions) if below else conditions[0] if conditions else None

    def _paired(self, below: Node, about: Node, after: Node | None) -> list[list[Term]] | None:
        lists = parts(below) if below.data == "conditional" else [below, None]
        found: list[list[Term]] = []
        for variables, values in zip(lists, (about, after), strict=True):
            left, right = _listed(variables), _listed(values)
            if len(left) == 1 < len(right) and left[0].data == "beside":
                left = parts(left[0])
            if len(left) != len(right) or not all(transcript(v)[0].isupper() for v in left):
                return None
            if any(v.data in ("comparison", "accented", "complement") or transcript(v)[0].isupper() for v in right):
                return None
            found.append([self._related(v, "=", value) for v, value in zip(left, right, strict=True)])
        return found

    def _statistic(self, name: str, about: Node, after: Node | None, below: Node | None) -> Term:
        if name == "density" and below and (pairs := self._paired(below, about, after)):
            variables = tuple(pair.left for pair in pairs[0] if isinstance(pair, Relation))
            return Statistic(name, variables, both(*pairs[1]) if pairs[1] else None)
        if below:
            return Symbol(f"{name}_{transcript(below)}({transcript(about)}|{transcript(after)})")
        if name == "density":
            arguments, conditions = ([self._varying(node) for node in _listed(side)] for side in (about, after))
            return Statistic(name, with_runs(arguments), both(*with_runs(conditions)) if conditions else None)
        given = [self.variable(n) if self._is_variable(n) else self(n) for n in _listed(after)]
        return Statistic(name, tuple(map(self.variable, _listed(about))), both(*given) if given else None)

    def _varying(self, node: Node) -> Term:
        """In a density, `x` stands for the variable X."""
        if scripts(node)[0].data != "name":
            return self(node)
        text, index = self.quantity.name(*scripts(node))
        known = self.names.meaning(text, Variable, Event) or self.names.meaning(text.capitalize(), Variable)
        return known or Variable(text.capitalize() if len(text.partition("_")[0]) == 1 else text, index)

    def _is_variable(self, node: Node) -> bool:
        known = self.names.meaning(leaf(node), Variable, Event)
        return isinstance(known, Variable) or (not known and leaf(node) in ("X", "Y", "Z", "N"))

    def __call__(self, node: Node) -> Term:
        node = bare(node)
        inner = parts(node)
        match node.data:
            case "members" if _is_outcome(inner):
                pass
            case "both" if len(set(map(transcript, inner))) == 1 and not self.names.knows(leaf(inner[0])):
                pass  # `red and red` is about two draws.
            case "members" | "both" | "times":
                return And(with_runs([self(part) for part in _undotted(inner)]))
            case "either":
                return Or(with_runs([self(part) for part in _undotted(inner)]))
            case "beside" if (counted := self._counted(inner)) is not None:
                return counted
            case "beside" if all(map(_stands_alone, inner)):
                events = [self(part) for part in inner]
                if len(set(events) - {DOTS}) == len(events) - events.count(DOTS):
                    return And(with_runs(events))
            case "sum" if all(map(_stands_alone, inner)):
                signs, events = set(node.children[1::2]), [self(part) for part in inner]
                if signs == {"+"}:
                    return Or(with_runs(events))
                if "+" not in signs:
                    return And((events[0], *map(Not, events[1:])))
            case "complement":
                return Not(self(inner[0]))
            case "accented" if node.children[0] == r"\overline":
                return Not(self(inner[0]))
            case "brackets":
                return self(inner[0])
            case "set" if all(part.data != "name" for part in parts(inner[0])) and not _is_outcome(parts(inner[0])):
                return self(inner[0])
            case "dots":
                return DOTS
            case "constant" if node.children[0] in _CONSTANTS:
                return _CONSTANTS[str(node.children[0])]
            case "measure" if node.children[0] == r"\do":
                return Do(self(node.children[-2]))
            case "comparison":
                return self._comparison(node)
            case "iterated" if node.children[0] in (r"\bigcup", r"\bigcap"):
                return self._iterated(node)
            case "name" | "words" | "scripted":
                return self._scripted(node)
        return self._named(transcript(node), None)

    def _counted(self, row: list[Node]) -> Term | None:
        """`at least 2 of {A, B, C}`, and `{X, Y, Z} all differ`."""
        listed = [node for node in row if node.data in ("set", "brackets")]
        words = tuple(leaf(node) for node in row if node.data == "words")
        if len(listed) != 1 or not (words in _COUNTS or words in _DIFFERENT):
            return None
        members = parts(listed[0].children[0])
        if words in _DIFFERENT:
            return AllDifferent(with_runs([self.variable(member) for member in members]))
        counts = [node for node in row if node.data != "words" and node not in listed]
        if len(counts) != 1:
            return None
        return Count(_COUNTS[words], self.quantity(counts[0]), with_runs(list(map(self, members))))

    def _scripted(self, node: Node) -> Term:
        base, marks = scripts(node)
        small = leaf(base).islower() and len(leaf(base)) == 1 and not self.names.knows(leaf(base))
        denials = [
            m for m in marks if (m[0] == "'" and not small) or (m[0] == "^" and leaf(m[1]) in ("c", "C", "с", "'"))
        ]
        marks = [m for m in marks if m not in denials]
        if bare(base).data == "accented" and bare(base).children[0] == r"\overline" and marks:
            base, denials = parts(bare(base))[0], [*denials, ("'", None)]  # The bar of \bar{A}_1 covers the subscript.
        event = self._named(*self.quantity.name(base, marks)) if marks or leaf(base) else self(base)
        for _ in denials:
            event = Not(event)
        return event

    def _named(self, text: str, index: Term | None) -> Term:
        known = None if index else self.names.meaning(text, Event, Named, Variable) or self.names.outcome(text)
        return known or Event(text, index)

    def _comparison(self, node: Node) -> Term:
        sides, operators = parts(node), map(str, node.children[1::2])
        try:
            links = [self._related(*link) for link in zip(sides, operators, sides[1:], strict=False)]
        except InputError:
            return Event(transcript(node))
        return And(tuple(links)) if len(links) > 1 else links[0]

    def _related(self, left: Node, operator: str, right: Node) -> Term:
        sign = COMPARISONS.get(operator, str(operator))
        subject = self._subject(left, right, sign)
        if sign != "in":
            return Relation(subject, sign, self._value(right, sign))
        if bare(right).data != "set":
            raise InputError("the set is not written out")
        members = parts(bare(right).children[0])
        values: Term = Values(tuple(self._value(member, "=") for member in members))
        if members[1:-1] and members[-2].data == "dots":
            values = Span(self.variable(members[0]), self.variable(members[-1]))
        return Not(Relation(subject, sign, values)) if operator == r"\notin" else Relation(subject, sign, values)

    def _subject(self, left: Node, right: Node, sign: str) -> Term:
        """In `x = 1` and `\\text{die} = 6` the name is a variable, whatever its case; in `a < X` it is not."""
        if left.data == "beside" and _is_wordy(left):
            return Variable(transcript(left))
        term = self.variable(left)
        bound = sign != "=" and transcript(right)[0].isupper()
        if isinstance(term, Name) and not bound and not self.names.knows(term.name):
            return Variable(term.name, term.index)
        return term

    def _value(self, node: Node, sign: str) -> Term:
        text = leaf(node) or (transcript(node) if node.data == "beside" and sign == "=" and _is_wordy(node) else "")
        if known := self.names.meaning(text, Label):
            return known
        wordy = node.data == "words" or len(text) > 1 or (text.isupper() and text not in "XYZUVW")
        if text and wordy and node.data != "number" and sign in ("=", "!=") and not self.names.knows(text):
            return Label(text)
        return self.variable(node)

    def _iterated(self, node: Node) -> Term:
        *marks, rest = parts(node)
        limits, member = dict(map(mark, marks)), self(rest)
        denied = isinstance(member, Not)
        member = member.event if isinstance(member, Not) else member
        (index, span), *others = self.quantity.ranges(limits.get("_"), limits.get("^"), member)
        if others or not isinstance(span, Span) or not isinstance(member, Name) or member.index != index:
            raise InputError("a union or intersection over a range is read only of plain indexed events")
        first, last = (substitute(member, {index: end}) for end in (span.low, span.high))
        run = with_runs([first, DOTS, last])
        assert all(isinstance(part, Run | Name) for part in run)
        joined = Or(run) if (node.children[0] == r"\bigcup") != denied else And(run)
        return Not(joined) if denied else joined


def _listed(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [bare(part) for part in parts(node)] if bare(node).data == "members" else [bare(node)]


def _undotted(members: list[Node]) -> list[Node]:
    """In `A_1 \\cap \\cdots A_n`, the sign beside the dots is understood."""
    rows = (parts(m) if m.data == "beside" and len(m.children) == 2 else [] for m in members)
    return [
        part
        for member, row in zip(members, rows, strict=True)
        for part in (row if any(node.data == "dots" for node in row) else [member])
    ]


def _is_outcome(members: list[Node]) -> bool:
    """`(2, 1)` and `(H, H)` are outcomes, in which order counts."""
    texts = [transcript(member) for member in members if member.data != "dots"]
    return len(set(texts)) < len(texts) or all(text.isdigit() or text in "+-" for text in texts)


def _is_wordy(node: Node) -> bool:
    return any(len(leaf(part)) > 1 and part.data != "number" for part in parts(node))


def _stands_alone(node: Node) -> bool:
    """Whether it is an event in its own right, and not one word of a longer name."""
    base, marks = scripts(bare(node))
    if base.data == "beside":
        return all(map(_stands_alone, parts(base)))
    if base.data == "name":
        return bool(marks) or (leaf(base)[0].isupper() and (len(leaf(base)) == 1 or leaf(base)[1:].isdigit()))
    return base.data not in ("number", "words", "signed", "fraction")
