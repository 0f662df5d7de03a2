"""The pieces of a Markdown file or a notebook."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import msgspec
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from symprob.syntax.documents.pieces import DISPLAYS, Piece, blank
from symprob.syntax.latex.tex import Macros
from symprob.terms.errors import InputError

_DISPLAY = re.compile(
    rf"""(?P<hidden><!--(?:(?!<!--).)*?-->|<(?P<tag>pre|code|script|style)\b(?:(?!<(?P=tag)\b).)*?</(?P=tag)>)
      | \$`(?P<ticked>[^`]+)`\$
      | (?P<code>(?P<ticks>`+)(?:[^`\n]|\n(?!\s*\n))+?(?P=ticks)|\\\$(?!\$))
      | \$\$(?P<dollars>(?:(?!\n\#+\ ).)+?)\$\$
      | \\{{1,2}}\[(?P<square>(?:(?!\n\s*\n|\\\[(?!-?[\d.]+\s*[a-z][a-z]\])).)+?)\\{{1,2}}\]
      | \\{{1,2}}\((?P<round>(?:(?!\n\s*\n|\\\().)+?)\\{{1,2}}\)
      | (?P<environment>\\begin\{{(?P<name>(?:{DISPLAYS})\*?)\}}(?:(?!\\begin\{{(?P=name)\}}).)*?\\end\{{(?P=name)\}})
      | (?P<price>\$(?=\d[\d,.]*[kKM]?(?:[,.;:)?]?\s+[A-Za-z]{{2}}|[.,?]\s)[^$\\=]*(?:\$\S*\w|\n|\Z)))""",
    re.VERBOSE | re.DOTALL,
)
_FORMULAS = ("ticked", "dollars", "square", "round", "environment")
_PLACE = re.compile("\ue000(\\d+)\ue001")
_FILLER = "\ue002"
_DIRECTIVE = re.compile(
    r"\{(prf:\w+|admonition|note|tip|hint|important|warning|dropdown|topic|block2?|asis|exercise|solution|example"
    r"|definition|theorem|lemma|corollary|proposition|proof|remark)\b[^}]*\}(.*)"
)
_CALLOUT = re.compile(
    r"(?im)^(?::{3,}|\[!|\{[{%]+ ?)[^\n]*?(ex(?:ample|ercise|m|r)|problem|question|theorem|definition)"
)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_pieces(text: str, macros: Macros) -> Iterator[Piece]:
    try:
        notebook = msgspec.json.decode(text.encode(errors="replace"), type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as fault:
        raise InputError(f"this is not a Jupyter notebook of format 4: {fault}") from None
    for number, cell in enumerate(notebook.cells, 1):
        source = re.sub(r"\r\n?", "\n", "".join(cell.source))
        if cell.cell_type == "markdown" or source.startswith(("%%latex", "%%markdown")):
            yield from (msgspec.structs.replace(piece, cell=number) for piece in markdown_pieces(source, macros))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").use(front_matter_plugin).use(admon_plugin)
    parser.use(dollarmath_plugin, allow_labels=False)
    return parser.disable(["html_block", "math_block", "reference"])


def markdown_pieces(text: str, macros: Macros) -> Iterator[Piece]:
    """Displays are lifted out first: to Markdown, their lines would be lists, rules and headings."""
    displays: list[Piece] = []
    text = _lifted(macros.learn(_unfenced(re.sub("[\ue000-\ue002]", "", text))), displays)
    previous = ""
    for token in _parser().parse(text):
        if token.type == "hr" or (token.type == "list_item_open" and token.info):
            yield Piece("item")
        elif token.type == "admonition_open":
            yield Piece("prose", f"\n\n{token.meta.get('tag', '')}: ")
        elif token.type == "inline":
            if previous == "heading_open" or re.match("<h[1-6]", token.content):
                yield Piece("heading", re.sub(r"<[^>]*>|[*_]", "", token.content))
            elif callout := _CALLOUT.search(token.content):
                yield Piece("heading", callout[1])
            yield Piece("prose", "\n\n")
            yield from _inline(token, displays)
        previous = token.type


def _unfenced(text: str) -> str:
    """Without code. A fence of mathematics becomes a display, and one of running text is opened up."""
    lines = text.split("\n")
    for token in _parser().parse(text):
        if token.type == "fence" and token.map:
            (first, end), info = token.map, token.info.strip()
            margin = lines[first].partition(token.markup)[0]
            if info in ("math", "{math}", "{=latex}", "{=tex}"):
                lines[first] = lines[end - 1] = margin if "$" in token.content else f"{margin}$$"
            elif directive := _DIRECTIVE.match(info):
                lines[first] = f"{margin}{directive[1].removeprefix('prf:')}: {directive[2]}"
                body = _unfenced("\n".join(lines[first + 1 : end - 1])).split("\n")
                lines[first + 1 : end] = [*body, ""][: end - first - 1]
            else:
                lines[first:end] = [""] * (end - first)
    return "\n".join(lines)


def _lifted(text: str, displays: list[Piece]) -> str:
    line, counted = 1, 0

    def lift(found: re.Match[str]) -> str:
        nonlocal line, counted
        formula = next(filter(None, map(found.group, _FORMULAS)), None)
        if formula is None:
            return blank(found) if found["hidden"] else r"\$" if found["price"] else found[0]
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if found["environment"] and before.count("$") % 2:
            return found[0]
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        margin = before[: len(before) - len(before.lstrip(" \t>"))]
        if ">" in margin:
            formula = re.sub(r"\n[ \t>]*>", "\n", formula)
        displays.append(Piece("formula", _unescaped(re.sub(r"(?s)<!--.*?-->", blank, formula)), line))
        return f"\ue000{len(displays) - 1}\ue001" + f"\n{margin}{_FILLER}" * found[0].count("\n")

    return _DISPLAY.sub(lift, text)


def _unescaped(formula: str) -> str:
    """Some sites need a backslash doubled. A per cent sign is a comment only when it follows no number."""
    formula = re.sub(r"(?<!\\)\\\\(?=[{}%,;]|(?:frac|cdot|times|mid|text|approx|cap|cup)\b)", r"\\", formula)
    formula = re.sub(r"(?<![\\\d])(?<!\d )%.*", "", formula)
    return formula.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("&#124;", "|")


def _inline(token: Token, displays: list[Piece]) -> Iterator[Piece]:
    position = 0
    for child in token.children or ():
        if child.type == "math_inline":
            position = max(position, token.content.find(f"${child.content}$", position))
            line = (token.map or [0])[0] + 1 + token.content.count("\n", 0, position)
            position += len(child.content)
            formula = _PLACE.sub(lambda found: displays[int(found[1])].text, child.content)
            yield Piece("formula", _unescaped(formula.replace(f"\n{_FILLER}", "")), line)
        elif child.type == "text":
            for place, part in enumerate(_PLACE.split(child.content.replace(_FILLER, ""))):
                yield displays[int(part)] if place % 2 and int(part) < len(displays) else Piece("prose", part)
        elif child.type.endswith("break") or child.type == "code_inline":
            yield Piece("prose", "\n" if child.type.endswith("break") else " ")
