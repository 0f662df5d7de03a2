"""Cuts a display into chains of relations, and each chain into its sides. Reasons and punctuation are set aside."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from symprob.syntax.latex.spellings import ARGUMENTS, GAP, IFF, ROW, THEN
from symprob.syntax.latex.tex import CLOSERS, END, OPENERS, Token, closing, nesting, written
from symprob.syntax.latex.words import is_operand

RELATIONS = {"=": "=", r"\coloneqq": "=", r"\questeq": "=", r"\approx": "≈", r"\sim": "≈", r"\propto": "∝"}
RELATIONS |= {r"\ne": "!=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ll": "<", r"\gg": ">"}
_OPERATORS = {"+", "-", "/", r"\cdot"}
_LINKS = {*RELATIONS, *_OPERATORS}
_STOPS = {",", ";", ".", THEN, IFF, r"\because", r"\forall"}
BROKEN = r"\broken"


@dataclass
class Written:
    """A chain as it stands on the page. `said` has the words and arrows around it within its display."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    said: list[str] = field(default_factory=list)

    def extend(self, tokens: list[Token]) -> None:
        for token, depth in _depths(tokens):
            if token not in RELATIONS or depth:
                self.sides[-1].append(token)
            elif self.sides[-1] or not self.relations:
                self.relations.append(token)
                self.sides.append([])
            elif token != "=":  # A sign that ends one line is repeated on the next.
                self.relations[-1] = token

    @property
    def unfinished(self) -> bool:
        return bool(self.relations) if not self.sides[-1] else self.sides[-1][-1] in _OPERATORS


def chains(tokens: list[Token]) -> list[Written]:
    rows = [row for row in _rows(_ungrouped(tokens)) if _body(row)]
    found: list[Written] = []
    for number, row in enumerate(rows):
        following = _body(rows[number + 1]) if number + 1 < len(rows) else []
        carried_on = bool(following) and following[0] in _LINKS
        said: list[str] = []
        first = len(found)
        for place, (separator, piece) in enumerate(_pieces(row)):
            said += separator
            if not piece:
                continue
            last = found[-1] if found else None
            related = _has_relation(piece)
            if last and len(found) == first and place < 2 and (piece[0] in _LINKS or last.unfinished):
                repeated = last.sides[-1] and last.sides[-1][-1] == piece[0]
                last.extend(piece[1:] if repeated else piece)
                last.said += said
                first -= 1
            elif last and len(found) > first and (carried_on or not related) and not _leads_on(separator, related):
                last.said += [*said, written(piece)]
                if set(separator) == {GAP} and piece[0] == r"\Pr" and not related:
                    last.sides[-1] += piece
            elif related or carried_on or not last:
                found.append(Written(said=said))
                found[-1].extend(piece)
            elif not said and last.relations and not piece[0].words:
                last.sides[-1].append(piece[0].respelled(BROKEN))
            said = []
        if found:
            found[-1].said += said
    return found


def _leads_on(separator: list[str], related: bool) -> bool:
    """Whether what follows is a statement of its own, and not the reason for the one before."""
    return related and (THEN in separator or IFF in separator or set(separator) - {GAP} in ({","}, {";"}))


def _depths(tokens: list[Token]) -> Iterator[tuple[Token, int]]:
    depth = 0
    for token in tokens:
        depth = max(0, depth - (token in CLOSERS))
        yield token, depth
        depth += token in OPENERS


def _has_relation(tokens: list[Token]) -> bool:
    return any(token in RELATIONS and not depth for token, depth in _depths(tokens))


def _body(row: list[Token]) -> list[Token]:
    return [token for token in row if token not in ("&", GAP, THEN)]


def _ungrouped(tokens: list[Token]) -> list[Token]:
    """Braces around a relation, as in `{\\color{red} = 0.5}`, group nothing."""
    if tokens[:1] == ["("] and closing(tokens, 0) == len(tokens) - 1:
        tokens = tokens[1:-1]
    dropped, depth = set(), 0
    for place, token in enumerate(tokens):
        before = tokens[place - 1] if place else ""
        if token == "{" and not depth and before not in ARGUMENTS:
            end = closing(tokens, place)
            inner = tokens[place + 1 : end]
            if (len(inner) == 1 and before != "}") or (_has_relation(inner) and r"\lvert" not in inner[:1]):
                dropped |= {place, end}
        if place not in dropped:
            depth = max(0, depth + nesting(token))
    return [token for place, token in enumerate(tokens) if place not in dropped]


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """A bracket may stay open over the end of a line, unless the next line has a relation."""
    lines: list[list[Token]] = [[]]
    for token in tokens:
        if token == ROW:
            lines.append([])
        else:
            lines[-1].append(token)
    row: list[Token] = []
    for line in lines:
        still_open = sum(map(nesting, row)) > 0
        if not still_open or any(token in RELATIONS for token in _body(line)[:1]):
            yield row
            row = []
        row += line
    yield row


def _pieces(row: list[Token]) -> list[tuple[list[str], list[Token]]]:
    """The formulas of a line, each with the punctuation, gaps and words that precede it."""
    pieces: list[tuple[list[str], list[Token]]] = [([], [])]
    marked = [(token, depth) for token, depth in _depths(row) if not (depth and token in ("&", GAP))]
    for place, (token, depth) in enumerate(marked):
        piece = pieces[-1][1]
        if depth and token != ".":
            piece.append(token)
            continue
        before = piece[-1] if piece else ""
        after = next((t for t, _ in marked[place + 1 : place + 6] if t not in ("&", GAP)), END)
        linked = before in _LINKS or (after in _LINKS and after != "-")
        if token == r"\Pr" and _on_a_new_line(marked, place, piece):
            pieces.append(([","], [token]))
            continue
        if token == "." and is_operand(before) and after in (r"\Pr", r"\frac", r"\binom", "("):
            tight = depth or not after.spaced or not any(t in RELATIONS and not d for t, d in marked[place:])
            token = token.respelled(r"\cdot") if tight else token
        if token in ("&", GAP):
            if linked or not piece or (token == "&" and not _starts_anew(marked, place, piece)):
                continue
            token = token.respelled(GAP)
        elif depth or not (
            token in _STOPS
            or (token == ":" and not (before[:1].isdigit() or before == ")"))
            or (token.words and _is_remark(token, before, after))
        ):
            piece.append(token)
            continue
        if piece:
            pieces.append(([], []))
        pieces[-1][0].append(token.words.strip() or str(token))
    return pieces


def _on_a_new_line(marked: list[tuple[Token, int]], place: int, piece: list[Token]) -> bool:
    """Where nothing but the end of a line parts `P(A) = 0.5` from `P(B) = 0.3`."""
    if not (piece and is_operand(piece[-1]) and piece[-1].line < marked[place][0].line):
        return False
    following = next((token for token, depth in marked[place + 1 :] if not depth and token not in ("(", ")", "&")), "")
    return following == "=" and _has_relation(piece)


def _starts_anew(marked: list[tuple[Token, int]], place: int, piece: list[Token]) -> bool:
    """An alignment point after a whole relation opens a new column."""
    return any(token in RELATIONS for token in piece) or marked[place - 1][0] == "&"


def _is_remark(token: Token, before: str, after: Token) -> bool:
    """Words are a quantity only where a sign ties them to the formula, or they name a function."""
    function = after == "(" and not after.spaced and token.words.istitle() and token.words.isalpha()
    tied = function or before in _LINKS or (not before and (after in _LINKS or after in ("_", "^")))
    return not tied or token.words.strip().endswith(":")
