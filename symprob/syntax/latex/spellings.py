"""The many ways to write each thing, as macros that lead to the one way that the grammar knows."""

from __future__ import annotations

from symprob.syntax.latex.tex import Macro, tokenize

GAP, ROW, THEN, IFF = r"\quad", "\\\\", r"\implies", r"\iff"

_SAME = {
    r"\Pr": r"\P \PP \Prob \prob \pr \bbP \Pb \Proba",
    r"\E": r"\EE \Ex \Exp \bbE",
    r"\Var": r"\var",
    r"\Cov": r"\cov",
    "(": r"[ \lbrack \lparen 【",
    ")": r"] \rbrack \rparen 】",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "|": r"\mid \vert \given \lvert \rvert \| \shortmid \textbar ∣ │ 丨",
    r"\neg": r"\lnot ¬",
    r"\cap": r"\wedge \land \& ∩ ∧",
    r"\cup": r"\vee \lor \sqcup \uplus ∪ ∨",
    r"\setminus": r"\backslash \smallsetminus ∖",
    r"\emptyset": r"\varnothing \empty ∅",
    r"\Omega": "Ω",
    r"\infty": "∞",
    r"\cdot": r"\times \ast \cdotp \bullet \centerdot * \* × · ⋅ ∗ ∙ •",
    "/": r"\div \slash ÷",
    "-": "− – —",
    "%": r"\% \percent",
    "_": r"\_",
    "'": r"\prime ’ ′",
    "c": r"\complement ∁",
    "”": '" “',
    ",": "、",
    ".": "。",
    ":": r"\colon",
    r"\dots": r"\cdots \ldots \dotsb \dotsc \dotsm \dotso ⋯",
    "=": r"\equals",
    r"\coloneqq": r"\equiv \triangleq \coloneq \defeq \eqdef ≡ ≜",
    r"\approx": r"\simeq \cong \doteq \thickapprox \approxeq \fallingdotseq ≈ ≃ ≅ ≒",
    r"\propto": r"\varpropto ∝",
    r"\ne": r"\neq ≠",
    r"\le": r"\leq \leqslant \leqq ≤ ⩽",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾",
    "<": r"\lt",
    ">": r"\gt",
    r"\in": "∈",
    r"\sum": r"∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\overline": r"\bar \widebar",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\text": r"\textrm \textit \textbf \texttt \textsf \textsc \textup \textnormal \emph \mbox \hbox",
    r"\mathrm": r"\mathit \mathsf \mathtt \mathbf \mathbb \mathcal \mathscr \mathds \mathbbm \Bbb \operatorname",
    ROW: r"\cr \br \newline",
    GAP: r"\qquad \hfill",
    THEN: r"\Rightarrow \Longrightarrow \therefore \rightarrow \longrightarrow \Downarrow \to ⇒ ⟹ ∴ →",
    IFF: r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \Leftarrow \impliedby ⇔ ⟺",
    "": r"""\displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \middle \allowbreak \qedhere
        \big \Big \bigg \Bigg \bigl \Bigl \biggl \Biggl \bigr \Bigr \biggr \Biggr \bigm \Bigm \biggm \Biggm
        \rm \bf \it \sf \tt \cal \tiny \small \footnotesize \normalsize \large \Large \LARGE \huge \Huge \pause
        \displaybreak \relax \strut \mathstrut \hline \checkmark \square \blacksquare \Box \qed \xspace \! \/ $""",
}
_WITH_ARGUMENTS = {
    ("", 1): r"\label \color \phantom \hphantom \vphantom \vspace \require \noalign \eqref \ref \footnote",
    ("#1", 1): r"""\boxed \fbox \cancel \bcancel \underline \boldsymbol \bm \pmb \vec \mathop \mathbin \mathrel
        \mathord \mathopen \mathclose \ensuremath \smash \lefteqn \num \mathclap \mathllap \mathrlap \substack
        \Aboxed \shoveleft \shoveright \MoveEqLeft""",
    ("#2", 2): r"\textcolor \colorbox \htmlData \htmlClass \htmlId \htmlStyle \class \cssId \href \underset",
    (GAP, 1): r"\hspace",
    (THEN, 1): r"\xrightarrow \xRightarrow",
    ("=", 1): r"\xlongequal",
    (ROW, 1): r"\intertext \shortintertext",
}

STANDARD = {name: Macro(tuple(tokenize(body))) for body, names in _SAME.items() for name in names.split()} | {
    name: Macro(tuple(tokenize(body)), count)
    for (body, count), names in _WITH_ARGUMENTS.items()
    for name in names.split()
}
SPACES = {r"\,", r"\;", r"\:", r"\>", "\\ ", "~", r"\enspace", r"\thinspace", r"\space", r"\medspace"}
ARGUMENTS = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1, r"\overline": 1, r"\hat": 1, r"\tilde": 1}
ESCAPES = {r"\textbackslash": "\\", r"\textasciitilde": "~", r"\textasciicircum": "^", r"\textbar": "|"}
SIGNS = {f"\\{sign}": sign for sign in "#$%&_{}"} | {
    r"\vert": "|",
    r"\backslash": "\\",
    r"\sim": "~",
    "<": "<",
    ">": ">",
}
"""Signs that stand in braces between two runs of text, in one name."""
ESCAPES |= {r"\textless": "<", r"\textgreater": ">", r"\textquotedbl": '"', r"\textunderscore": "_"}

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau
    upsilon phi chi psi omega"""
GREEK = {name: chr(ord("α") + place) for place, name in enumerate(_GREEK.split())}
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items() if name != "varsigma"}

MEASURES = dict.fromkeys(("P", "p", "Pr", "pr", "Prob", "prob", "Р"), r"\Pr") | {
    "E": r"\E",
    "Var": r"\Var",
    "var": r"\Var",
    "Cov": r"\Cov",
    "cov": r"\Cov",
    "Odds": r"\odds",
    "MAP": r"\map",
    "MLE": r"\mle",
    **{name: f"\\{name}" for name in ("odds", "density", "median", "quantile", "distribution", "count", "do")},
}
FUNCTIONS = {name: f"\\{name}" for name in ("exp", "log", "ln", "min", "max", "erf", "mod", "mean", "arctan", "arcsin")}
FUNCTIONS |= {"Φ": r"\Phi", "Γ": r"\Gamma"}
SIGNS_AND_OPERATORS = {
    *_SAME,
    *FUNCTIONS.values(),
    *[r"\sim", r"\bigcup", r"\bigcap", r"\lim", r"\sup", r"\inf", r"\sin", r"\cos", r"\det"],
}
CONNECTIVES = {
    **dict.fromkeys(("not", "не", "非"), r"\neg"),
    **dict.fromkeys(("and", "&", "и", "且"), r"\cap"),
    **dict.fromkeys(("or", "или", "或"), r"\cup"),
    **dict.fromkeys(("given", "|"), "|"),
}
