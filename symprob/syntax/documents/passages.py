"""A document as its chains of relations, each with the words that lead up to it and follow it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from symprob.syntax.documents.pieces import Piece
from symprob.syntax.latex.names import Names
from symprob.syntax.latex.reading import Chain, read_chains, unread
from symprob.syntax.latex.tex import Macros, Token, tokenize
from symprob.syntax.latex.words import COMMANDS
from symprob.terms.errors import InputError
from symprob.terms.nodes import Event, Probability, Record, Term
from symprob.terms.problem import Fact
from symprob.terms.tree import walk

MOST_PROSE, MOST_PARTS = 5000, 16
ITEM = "\f"
"""In the words before a chain, the start of a list's item."""
_KEEPS = re.compile(
    r"(?i)[\W\d]*(\w+ )?(?P<kind>solutions?|soln?|answers?|ans|proof"
    r"|решение|ответ|доказательство|解答?|答案?|证明|證明)(\b|[:：])"
)
_PROBLEM = re.compile(
    r"(?im)^\W{0,20}(?:(?:problem|exercise|example|question|task|задача|пример|упражнение|задание)\b\s*(?:№?\s*\d|[.:(]|$)"
    r"|(?:ex|q)\.?\s*\d|(?:例题?|例題|习题|练习|问题|题目)\s*[\d一二三四五六七八九十:：])"
)
_NUMBER = r"\(*\d*[.,]?\d+ ?%?\)*"
_SPILT = re.compile(
    rf" ?%(?: *[=≈] *{_NUMBER})*|(?: *[=≈×*/+] *{_NUMBER}(?: *[-·x] *{_NUMBER})*)+(?: *[=≈×*/+-] *\Z)?| *[=≈×*/+] *\Z"
)
_CONTINUES = re.compile(r"(?:\s|&|\\[,;: ]|\\q?quad|\\displaystyle|\\begin\{\w+\*?\})*(?:[=≈+]|\\approx|\\propto)")
_OPENS = re.compile(r"(?:P|Pr|P\})\s*\([^()]*\Z")
_EVENTS = re.compile(
    r"\s*([A-ZАВС](?:_\{?\d\}?)?)\s*:?=((?:[A-ZАВС\s\d_{}()+'^c]|\\(?:cup|cap|bar|overline|cdot|neg|left|right|,)){3,200}+)[.,;\s]*"
)
_BREAKS_OFF = re.compile(r"(?:[=≈+]|\\approx|\\cdot|\\times)\s*\Z")


class Passage(Record, frozen=True):
    """`before` is the prose since the last chain about probability, and `after` the prose up to the next formula.

    Passages with the same `section` share their facts.
    """

    chain: Chain
    cell: int
    section: int
    heading: str
    before: str
    after: str
    definitions: tuple[tuple[Term, Term], ...] = ()
    """Each event that a formula in `before` sets equal to others, with those."""


def read_document(text: str, suffix: str, facts: Sequence[Fact] = ()) -> list[Passage]:
    macros = Macros()
    pieces = _mended(_pieces(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), suffix.lower(), macros))
    names = Names(" ".join(piece.text for piece, tokens in pieces if tokens), facts)
    # With facts, expectations and densities can be checked too.
    wanted = COMMANDS if facts else {r"\Pr", r"\odds"}
    passages: list[Passage] = []
    section, last, heading, before = 0, 0, "", ""
    solved: set[str] = set()
    definitions: list[tuple[Term, Term]] = []
    for place, (piece, tokens) in enumerate(pieces):
        before, definitions = before[-MOST_PROSE:], definitions if section == last else []
        last = section
        if piece.kind == "formula":
            following = pieces[place + 1][0] if place + 1 < len(pieces) else piece
            after = following.text if following.kind == "prose" else ""
            chains = [chain for chain in _chains(piece, tokens, macros, names) if chain.measures & wanted]
            for chain in chains:
                passages.append(Passage(chain, piece.cell, section, heading, before, after, tuple(definitions)))
                before, definitions = "", []
            definitions += () if chains else _definition(piece, macros, names)
            before += "" if chains else f"${piece.text[:200]}$"
        elif piece.kind == "heading":
            # A second heading of the same kind is the solution of another problem.
            kind = kept["kind"].casefold() if (kept := _KEEPS.match(piece.text)) else ""
            if not kind or kind in solved:
                section, heading, before, solved = section + 1, piece.text, "", set()
            solved.add(kind)
        elif piece.kind == "prose" and (
            starts := [m for m in _PROBLEM.finditer(piece.text) if m.start() or not before]
        ):
            section, before, solved = section + 1, piece.text[starts[-1].start() :], set()
        else:
            before += ITEM if piece.kind == "item" else piece.text
    return passages


def _pieces(text: str, suffix: str, macros: Macros) -> Iterator[Piece]:
    if suffix == ".tex":
        from symprob.syntax.documents.tex import tex_pieces

        found = tex_pieces(text, macros)
    else:
        from symprob.syntax.documents.markdown import markdown_pieces, notebook_pieces

        found = (notebook_pieces if suffix == ".ipynb" else markdown_pieces)(text, macros)
    for is_prose, group in groupby(found, lambda piece: piece.kind == "prose"):
        run = list(group)
        yield from [Piece("prose", _squeezed("".join(piece.text for piece in run)))] if is_prose else run


def _squeezed(prose: str) -> str:
    return re.sub(r"\s{2,}", lambda space: "\n" * min(2, space[0].count("\n")) or " ", prose)


def _closed(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """`$P($rain $|$ cloud$) = 0.3$` as one formula, with the words set as text."""
    ahead = list(pieces)[::-1]
    while ahead:
        piece = ahead.pop()
        if piece.kind == "formula" and _OPENS.search(piece.text):
            text = piece.text
            for count, following in enumerate(reversed(ahead[-MOST_PARTS:]), 1):
                if (
                    following.kind not in ("prose", "formula")
                    or "\n\n" in following.text
                    or following.cell != piece.cell
                ):
                    break
                text += following.text if following.kind == "formula" else rf"\text{{{following.text}}}"
                if following.kind == "formula" and text.count("(") == text.count(")"):
                    piece = replace(piece, text=text)
                    del ahead[-count:]
                    break
        yield piece


def _mended(pieces: Iterator[Piece]) -> list[tuple[Piece, list[Token]]]:
    """Each formula with its tokens, joined to what carries it on: `$P(A)$ = 5%`, or a display that starts with `=`."""
    found: list[tuple[Piece, list[Token]]] = []
    for piece in _closed(pieces):
        tokens = tokenize(piece.text, piece.line) if piece.kind == "formula" else []
        if piece.kind == "prose" and found and (last := found[-1][1]) and (spill := _SPILT.match(piece.text)):
            spilt = spill[0]
            found[-1] = replace(found[-1][0], text=found[-1][0].text + spilt), last + tokenize(spilt, last[-1].line)
            piece = replace(piece, text=piece.text[len(spilt) :])
        elif tokens:
            at = len(found) - 1 - bool(found and found[-1][0].kind == "prose" and not found[-1][0].text.strip())
            if at >= 0 and found[at][1] and (_CONTINUES.match(piece.text) or _BREAKS_OFF.search(found[at][0].text)):
                earlier, its_tokens = found[at]
                piece, tokens = (
                    replace(earlier, text=f"{earlier.text} {piece.text}"),
                    [*its_tokens, Token("\\\\"), *tokens],
                )
                del found[at:]
        found.append((piece, tokens))
    return found


def _definition(piece: Piece, macros: Macros, names: Names) -> Iterator[tuple[Term, Term]]:
    """`E = A \\cup B`."""
    if found := _EVENTS.fullmatch(piece.text):
        for chain in _chains(piece, tokenize(f"P({found[1]}) = P({found[2]})"), macros, names):
            match chain.sides:
                case Probability(Event() as name, None), Probability(event, None) if name not in walk(event):
                    yield name, event


def _chains(piece: Piece, tokens: list[Token], macros: Macros, names: Names) -> list[Chain]:
    try:
        return list(read_chains(tokens, macros, names))
    except InputError as refusal:
        if "=" not in tokens or not any(token in ("P", "p", r"\Pr", r"\P") or token in macros for token in tokens):
            return []
        return [Chain((unread(refusal.message),) * 2, ("=",), (piece.line,) * 2)]
