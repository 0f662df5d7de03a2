"""The printer: terms survive printing and reading again, and each target sets them as a book does."""

import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hard_sheets import FACTS, KINDS, NAMES, WIDE, term

from symprob.algebra.evaluate import constant
from symprob.layout.blocks import Style
from symprob.render import renderer
from symprob.render.mathml import MATHML
from symprob.render.page import chosen
from symprob.syntax.reader import read_problem
from symprob.terms import nodes as n
from symprob.terms.build import literal, number
from symprob.terms.problem import Notation
from symprob.terms.spelling import plain
from symprob.terms.spelling.book import Book
from symprob.terms.spelling.boxes import speller


def found(text):
    return read_problem(f"find {text}").parts[0].questions[0].expression


def random_event(draw, depth):
    if not depth or draw.random() < 0.3:
        return n.Event(draw.choice(["A", "B_1", "Spam", "болен", "男生", "90-100", "not", "Given", "a b"]))
    parts = tuple(random_event(draw, depth - 1) for _ in range(draw.randint(2, 3)))
    return draw.choice([n.Not(parts[0]), n.And(parts), n.Or(parts), n.Count("at least", number(2), parts)])


def random_number(draw, depth, symbolic=True):
    if not depth or draw.random() < 0.2:
        leaves = [literal(draw.choice(["2", "3", "7", "0.25", "5%", "1e-3", "1000"]))]
        if symbolic:
            leaves.append(n.Symbol(draw.choice(["p", "x", "c", "rate", "beta", "E", "pi", "odd name"])))
            leaves.append(n.Probability(random_event(draw, 2), draw.choice([None, random_event(draw, 1)])))
        return draw.choice(leaves)
    parts = tuple(random_number(draw, depth - 1, symbolic) for _ in range(draw.randint(2, 3)))
    power = n.Power(parts[0], draw.choice([number(2), number(-1), *([n.Symbol("c")] * symbolic)]))
    return draw.choice([n.Sum(parts), n.Product(parts), n.Negative(parts[0]), n.Ratio(*parts[:2]), power])


def test_random_terms_read_back_as_themselves():
    draw = random.Random(1)
    for _ in range(600):
        written = random_number(draw, 3)
        assert found(plain(written)) == written, plain(written)


def test_terminal_text_has_the_value_of_the_term():
    draw = random.Random(2)
    terminal = renderer("text", Style())
    terminal.use(Notation())
    for _ in range(400):
        written = random_number(draw, 3, symbolic=False)
        shown = terminal.spelt(terminal.printer.box(written))
        assert constant(found(shown)) == constant(written), shown


@pytest.mark.parametrize("text", KINDS + WIDE, ids=range(len(KINDS + WIDE)))
def test_every_kind_of_term_reads_back(text):
    assert term(plain(term(text))) == term(text)


def test_every_kind_of_statement_reads_back():
    def statements(text):
        return [fact.statement for fact in read_problem(text).parts[0].facts if not fact.implied]

    assert statements("\n".join(map(plain, statements(FACTS)))) == statements(FACTS)


@pytest.mark.parametrize("name", [*NAMES, "ends in \\", "Ω", "x²"])
def test_any_name_reads_back(name):
    assert found(plain(n.Probability(n.Event(name)))) == n.Probability(n.Event(name))


def test_a_decimal_comma_is_spelt_with_a_point():
    assert plain(n.Call("min", (literal("0,5"), literal("0,25")))) == "min(0.5, 0.25)"


def test_a_number_of_any_length_is_spelt():
    assert plain(number(Fraction(1, 10**9000))) == "1/1" + "0" * 9000


def latex(text, **style):
    problem = read_problem(f"find {text}")
    article = renderer("latex", Style(**style))
    article.use(chosen(problem.notation, article.style))
    return article.spelt(article.printer.box(problem.parts[0].questions[0].expression)).replace(" ", "")


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        ("P(A and not B | C or D)", {}, r"P(A\cap\negB\midC\cupD)"),
        ("P(A', B)", {}, "P(A',B)"),
        ("P(A^c ∩ B)", {}, r"P(A^{c}\capB)"),
        ("P(Ā ∨ B)", {}, r"P(\overline{A}\lorB)"),
        ("P(A', B)", {"notation": "logic"}, r"P(\negA\landB)"),
        ("P(not (A or B))", {"notation": "sets"}, r"P((A\cupB)^{c})"),
        ("P(not (A or B))", {"notation": "sets", "lang": "ru"}, r"P(\overline{A\cupB})"),
        ("P(A ∩ (B ∪ C ∩ D))", {"notation": "comma"}, r"P(A,(B\cup(C\capD)))"),
        ("0.5 * 2%", {"lang": "ru"}, r"0{,}5\cdot2\%"),
        ("theta + sigma_1 + H2 + Spam", {}, r"\theta+\sigma_{1}+H_{2}+\text{Spam}"),
        ("2 * (1/3)", {}, r"2\times\frac{1}{3}"),
        ("(1/2)^(k/2)", {}, r"\left(\frac{1}{2}\right)^{k/2}"),
        ("(x^2)^3 - (a - b)", {}, "(x^{2})^{3}-(a-b)"),
        ("2^(prod(x_i, i = 1..n) / 3)", {}, r"2^{\left(\prod_{i=1}^{n}x_{i}\right)/3}"),
        ("(2e-7)^2", {}, r"(2\times10^{-7})^{2}"),
    ],
)
def test_notation(text, style, expected):
    assert latex(text, **style) == expected


def test_mathml_is_well_formed_and_keeps_names_as_text():
    book = Book("en", Notation("bar", "∩", "∪"))
    for each in [*map(term, KINDS), *map(n.Event, NAMES)]:
        tree = ElementTree.fromstring(speller(MATHML)(book.box(each)))
        assert all(element.tag.startswith("m") for element in tree.iter())
        if isinstance(each, n.Event):
            assert tree.text.replace("\xa0", " ") == each.name
