"""The packages and fonts that a piece of LaTeX needs, read off the text itself."""

from __future__ import annotations

import re

PACKAGES = {"xcolor": "\\color{", "tikz": "\\begin{tikzpicture}"}
"""Besides amsmath and amssymb: each package, and what shows that it is used."""

BEYOND_LATIN = "[^\x00-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”„•€]"
CHINESE = "[\u2e80-\u9fff\uff00-\uffef]"
SERIF = ("CMU Serif", "NewCM10-Regular.otf", "DejaVu Serif", "Times New Roman")
SANS = ("CMU Sans Serif", "NewCMSans10-Regular.otf", "DejaVu Sans", "Arial")
CHINESE_FONTS = ("Noto Serif CJK SC", "WenQuanYi Micro Hei", "Songti SC", "SimSun", "FandolSong-Regular.otf")
CHINESE_SETUP = r"""\usepackage[english]{babel}
\babelprovide[import=zh-Hans, onchar=ids]{chinese} % lines may break between characters
\newcommand\chinesefont[1]{\directlua{luaotfload.add_fallback("chinese", {"#1:mode=node;"})}}"""


def _packages(body: str) -> list[str]:
    return ["amsmath", "amssymb", *(name for name, sign in PACKAGES.items() if sign in body)]


def needs(body: str, *more: str) -> str:
    """The comment that opens a fragment."""
    wanted = [*more, f"\\usepackage{{{','.join(_packages(body))}}}"]
    if not body.isascii():
        unicode = "lualatex with fonts for its alphabets (--standalone shows how)"
        wanted.append(unicode if re.search(BEYOND_LATIN, body) else "\\usepackage[T1]{fontenc}")
    return f"% Needs {' and '.join(wanted)}\n"


def preamble(opening: str, body: str) -> str:
    """For pdflatex where the letters are Latin, and for lualatex otherwise."""
    opening += f"\\usepackage{{{','.join(_packages(body))}}}\n"
    if body.isascii():
        return opening
    if not re.search(BEYOND_LATIN, body):
        return opening + "\\usepackage{iftex}\n\\ifPDFTeX\\usepackage[T1]{fontenc}\\usepackage{lmodern}\\fi\n"
    lines = [
        r"\usepackage{iftex}\RequireLuaTeX",
        r"\usepackage[no-math]{fontspec}",
        r"\tracinglostchars=3 % a letter that the font lacks is an error, not a blank",
    ]
    command, fonts = (r"\setsansfont", SANS) if "{beamer}" in opening else (r"\setmainfont", SERIF)
    if re.search(CHINESE, body):
        command += "[RawFeature={fallback=chinese}]"
        lines += CHINESE_SETUP, _first_font(r"\chinesefont", CHINESE_FONTS, "Noto CJK or WenQuanYi Micro Hei")
    lines.append(_first_font(command, fonts, "CMU (Debian: fonts-cmu)"))
    return "% !TEX program = lualatex\n" + opening + "\n".join(lines) + "\n"


def _first_font(command: str, fonts: tuple[str, ...], advice: str) -> str:
    tries = "".join(f"\\IfFontExistsTF{{{font}}}{{{command}{{{font}}}}}{{%\n" for font in fonts)
    return f"{tries}\\PackageError{{symprob}}{{Install the font {advice}}}{{}}{'}' * len(fonts)}"
