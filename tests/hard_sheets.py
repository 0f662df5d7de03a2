"""Sheets that are hard to set: every kind of term, and everything that is too wide or too tall for a page."""

from fractions import Fraction
from functools import cache

from symprob.layout.blocks import Equations, Grid, Line, Paragraph, Section, Sheet, Solution
from symprob.syntax.reader import read_problem
from symprob.terms.build import number
from symprob.terms.nodes import Event, Probability
from symprob.terms.problem import Notation

NAMES = ["50% of $ & #_{}", "\\input{x}", "<script>", '#read("x")', "a|b ^~ `c` *d* [e] @f", "non--stop"]
FACTS = """
X, Y ~ iid Uniform{1..6}; W ~ {sun: 1/4, heavy_rain: 3/4}; C1, C2 ~ draws from {red: 5, blue: 3}
theta ~ Beta(a, b); K | theta ~ Binomial(n, theta); Z ~ Normal(mu, sd = sigma); G ~ Gamma(2, rate = lambda)
density U, V = c*(U + V) for 0 <= U <= 1, 0 <= V <= 1
P(A_i) = p for i = 1..n; independent A_1..A_n given whether B; partition H1, H2, H3; disjoint A, B; A implies B
let Works = (A and B) or not (A or H1); assume n integer; network Rain -> Wet, Sprinkler -> Wet
"""
KINDS = [
    "P(not A and (B or not (H1 and Works)) | at least 2 of (A, B, H2))",
    "P(1 < X <= 4, W in {sun, heavy_rain} | X != Y or X = 6) + P(all different (X, Y))",
    "sum(P(A_i | A_1..A_(i-1)) * p^(i - 1), i = 1..n) - prod(1 - P(A_i), i = 1..n)",
    "integral(x^(a - 1) * (1 - x)^(b - 1), x = 0..1) / beta(a, b) + gamma(a) Phi(-1/2) + binomial(n, 2) factorial(n)",
    "exp(-(x - mu)^2 / (2 sigma^2)) / sqrt(2 pi) + exp(-x/2) + abs(x - 1/2) floor(x) + ln(2) + 5e-7 + 12.5%",
    "E[X | Y = 2] + Var(X) + Cov(X, Y) + odds(A | B) + P(Wet | do(Rain)) + density(theta | K = 2)",
    "if x < 1 then x/2 else if x < 2 then 1/2 else 0",
    "(1/2 * (1/3)) / (1/2 * (1/3) + (1/2)^3 * 0.25)",
]
CASES = [f"P(Defective | Factory_number_{i}) P(Factory_number_{i})" for i in range(1, 9)]
WIDE = [
    f"{CASES[0]} / ({' + '.join(CASES[:3])})",
    f"{CASES[0]} / ({' + '.join(CASES)})",
    " + ".join(CASES),
    f"{3**200}/{7**118}",
    f"{3**2000}/{7**1180}",
    str(11**96),
    f"1 / ({' + '.join(f'0.{i}7 * 0.0{i}' for i in range(1, 120))})",
    " * ".join(f"P(F_{i} | H)" for i in range(30)),
    f"P({', '.join(f'not Symptom_{i}' for i in range(12))} | {' or '.join(f'Cause_{i}' for i in range(12))})",
    f"sqrt({' + '.join(f'x_{i}^2' for i in range(30))}) + 2^({' + '.join(f'y_{i}' for i in range(40))})",
    f'P("{"a very long name " * 8}" | {"W" * 70})',
]


@cache
def term(text):
    return read_problem(f"{FACTS}\nfind {text}").parts[0].questions[0].expression


def chain(texts, reason, label=None):
    left = term("P(Factory_number_1 | Defective)")
    lines = [Line(None if place else left, "=", term(text), reason) for place, text in enumerate(texts)]
    return Equations(tuple(lines), label, answer=label is None)


def sheet_of(*blocks, facts=()):
    question = ("Find ", term("P(A | B)"), ".")
    return Sheet("hard", (Section((), facts, (Solution(question, blocks),)),), Notation())


def every_kind():
    facts = tuple((fact.statement,) for fact in read_problem(FACTS).parts[0].facts if not fact.implied)
    return sheet_of(chain(KINDS[:4], ("a reason",), 1), chain(KINDS[4:], ("by ", term("P(A)"))), facts=facts)


def too_large():
    reason = ("the law of total probability; given values; and other reasons, which make this a long one",)
    numbers = [[(number(Fraction(row, row + column + 1)),) for column in range(24)] for row in range(18)]
    return sheet_of(
        *(chain([text], reason, place) for place, text in enumerate(WIDE, 1)),
        *(chain([WIDE[0], text], reason) for text in WIDE[1:4]),
        Paragraph(("In running text: ", term(WIDE[1]), " and ", term(WIDE[3]), " in ", "folder/" * 30)),
        Grid(tuple(map(tuple, numbers))),
        Grid(((("term",), ("remark",)), ((term(WIDE[0]),), reason * 2), ((term(WIDE[3]),), reason))),
    )


def odd_names():
    lines = tuple(Line(Probability(Event(name)), "=", term("1/2"), (name,)) for name in NAMES)
    table = Grid(tuple(((name,), (Event(name),)) for name in NAMES))
    return sheet_of(Equations(lines), *(Paragraph((name, " and ", Event(name))) for name in NAMES), table)
