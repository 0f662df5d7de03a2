"""The pieces of a LaTeX file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latexwalker, macrospec

from symprob.syntax.documents.pieces import DISPLAYS, Piece, blank
from symprob.syntax.latex.tex import MOST_DEPTH, Macros, written

_VERBATIM = r"verbatim|Verbatim|lstlisting|minted|comment|alltt|Sinput|Soutput|tikzpicture|filecontents"
_HIDDEN = re.compile(
    rf"""\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)
      | \\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<quote>[^\w\s{{])[^\n]*?(?P=quote)
      | \\(?:url|href|lstinline|mintinline\{{\w+\}})\{{[^}}\n]*\}}
      | \\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)
      | \\end\{{document\}}.*
      | (?P<escape>\\[\\%])
      | %[^\n]*""",
    re.VERBOSE | re.DOTALL,
)
_THEOREM = re.compile(r"\\newtheorem\*?\s*\{([^{}]*)\}\s*(?:\[[^\]{]*\])?\s*\{([^}]{0,200})\}")
_STRUCTURE = re.compile(r"\\(begin|end|\[|\]|(sub)*section)")
_TITLE = re.compile(r"\*?(?:\[([^\]\n]{0,200})\])?(?:\{((?:[^{}]|\{[^{}]*\})*)\})?")
_HEADINGS = {"part", "chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle", "title"}
_PROBLEMS = re.compile(
    r"(?i).*(prob|exer|exam|quest|task|zadach|primer).*|(ex|exo|eg|q|qn|hw|thm|defn?|prop|lem|cor|frame)\*?"
    r"|(theorem|definition|lemma|proposition|corollary|solution|answer|proof|задача|пример|упражнение|例|习题).*"
)


def tex_pieces(text: str, macros: Macros) -> Iterator[Piece]:
    text = _HIDDEN.sub(lambda found: found["escape"] or blank(found), text)
    text = macros.learn(_without_environment_definitions(text))
    # A macro such as \be for \begin{equation} decides where the mathematics is.
    bodies = {name: written(macro.body) for name, macro in macros.items() if not macro.count}
    shorthands = {name: body for name, body in bodies.items() if _STRUCTURE.match(body)}
    text = re.sub(r"\\[A-Za-z]+|\\.", lambda found: shorthands.get(found[0], found[0]), text)
    walker = latexwalker.LatexWalker(text, latex_context=macrospec.LatexContextDb(), tolerant_parsing=True)
    yield from _Reader(walker, dict(_THEOREM.findall(text))).pieces()


def _without_environment_definitions(text: str) -> str:
    group = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
    return re.sub(rf"\\(?:re)?newenvironment\*?\s*\{{[^}}]*\}}(?:\s*\[[^\]]*\])*{group}{group}", blank, text)


class _Reader:
    """Goes by the library's tokens, so that one unclosed brace or dollar sign spoils no more than its paragraph."""

    def __init__(self, walker: Any, titles: dict[str, str]) -> None:
        self.walker, self.titles, self.text = walker, titles, str(walker.s)
        self.position = 0

    def pieces(self) -> Iterator[Piece]:
        words: list[str] = []
        while token := self._take():
            words.append(token.pre_space)
            if (piece := self._piece(token)) is not None:
                yield from (Piece("prose", "".join(words)), piece)
                words = []
            elif token.tok == "char":
                words.append(token.arg.replace("~", " "))
            elif token.tok == "macro" and not token.arg.isalpha():
                words.append({"\\": "\n", ",": " "}.get(token.arg, token.arg))
            elif token.tok == "macro":
                words.append("\n\n" if token.arg == "par" else token.post_space)
        yield Piece("prose", "".join(words))

    def _take(self) -> Any:
        try:
            token = self.walker.get_token(self.position)
        except latexwalker.LatexWalkerEndOfStream:
            return None
        except latexwalker.LatexWalkerError:
            self.position += 1
            return latexwalker.LatexToken("char", " ", self.position - 1, 1, "")
        self.position = token.pos + max(token.len, 1)
        return token

    def _piece(self, token: Any) -> Piece | None:
        name = str(token.arg)
        if token.tok in ("mathmode_inline", "mathmode_display") and name not in (r"\)", r"\]"):
            return self._formula({r"\(": r"\)", r"\[": r"\]"}.get(name, name), token.pos + token.len)
        if token.tok == "begin_environment" and re.fullmatch(rf"({DISPLAYS})\*?", name):
            return self._formula(rf"\end{{{name}}}", token.pos)
        if token.tok == "begin_environment" and _PROBLEMS.fullmatch(title := self.titles.get(name, name)):
            return Piece("heading", f"{title} {self._title()}" if name != "frame" else self._title())
        if token.tok == "macro" and (name in _HEADINGS or name in ("problem", "question", "exercise", "example")):
            title = self._title()
            return Piece("item") if name == "part" and not title else Piece("heading", title or name)
        return Piece("item") if token.tok == "macro" and name == "item" else None

    def _title(self) -> str:
        found = _TITLE.match(self.text, self.position)
        return re.sub(r"\\[A-Za-z]+|[{}]", "", found[2] or found[1] or "") if found else ""

    def _formula(self, end: str, start: int) -> Piece | None:
        """A single dollar sign that is still open at the end of its paragraph closes there."""
        if self.text.find(end, self.position) < 0:
            return None
        depth = 0
        for found in re.compile(rf"{re.escape(end)}|\\.|[{{}}]|\n\s*\n", re.DOTALL).finditer(self.text, self.position):
            depth += (found[0] == "{") - (found[0] == "}")
            if (
                depth > MOST_DEPTH
                or (found[0] == end and (depth <= 0 or end != "$"))
                or (end == "$" and found[0].isspace())
            ):
                self.position = found.end()
                return Piece("formula", self.text[start : found.start()], self.walker.pos_to_lineno_colno(start)[0])
        return None
