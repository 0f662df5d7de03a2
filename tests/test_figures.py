"""What figures say, against enumeration and the books, and how they are set."""

import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import comb, prod
from xml.etree import ElementTree

import pytest
from figured import COIN, DICE, DOORS, FACTORIES, KINDS, MEDICAL, SYMBOLS, TWICE, TYPED, odd_names, parts, wide_network
from tools import ENVIRONMENT, compile_latex, pdf_text

import symprob
from symprob.algebra.evaluate import constant
from symprob.answers.figures.records import leaves
from symprob.api.work import _Engines
from symprob.cli import main
from symprob.layout.blocks import Style
from symprob.layout.figures import blocks
from symprob.layout.figures.layers import Layers
from symprob.layout.figures.plot import series
from symprob.layout.figures.shapes import Easel, Rectangle
from symprob.terms.spelling import plain, plain_text

EASEL = Easel(lambda text: 0.55 * len(plain_text(text)), 40, 40, "en")


def shown(problem, kind):
    return symprob.run(f"{problem}\nshow {kind}")[0]


def subject(problem, kind):
    return shown(problem, kind).verdict.figures[0]


def figure(problem, kind):
    return next(blocks(shown(problem, kind).verdict, Style()))


def ends(tree):
    return {plain(leaf.joint.quantity): (constant(leaf.joint.value), leaf.role) for leaf in leaves(tree.branches)}


def cells(problem):
    return [[plain_text(cell) for cell in row] for row in figure(problem, "table").listed("en").rows]


def test_the_tree_of_the_three_doors_has_no_impossible_branch():
    assert ends(subject(DOORS, "tree")) == {
        "P(Car = 1 and Open = 2)": (Fraction(1, 6), "observed"),
        "P(Car = 1 and Open = 3)": (Fraction(1, 6), ""),
        "P(Car = 2 and Open = 3)": (Fraction(1, 3), ""),
        "P(Car = 3 and Open = 2)": (Fraction(1, 3), "asked"),
    }


@pytest.mark.parametrize("seed", range(6))
def test_three_stages_agree_with_enumeration(seed):
    draw, chances, facts = random.Random(seed), {}, []

    def event(path):
        return " and ".join("not " * (not value) + name for name, value in zip("ABC", path, strict=False))

    for path in (path for length in range(3) for path in product((True, False), repeat=length)):
        chances[path] = Fraction(draw.randint(1, 19), 20)
        facts.append(f"P({'ABC'[len(path)]}{' | ' * bool(path)}{event(path)}) = {chances[path]}")
    expected = {
        f"P({event(path)})": (
            prod(chances[path[:i]] if path[i] else 1 - chances[path[:i]] for i in range(3)),
            ("asked" if path[0] else "observed") * path[2],
        )
        for path in product((True, False), repeat=3)
    }
    assert ends(subject("; ".join([*facts, "P(A | C) = ?"]), "tree")) == expected


@pytest.mark.parametrize(
    ("problem", "asked", "evidence"),
    [(MEDICAL, 0.0099, 0.0594), (FACTORIES, 0.075, 0.245), (DOORS, 1 / 3, 1 / 2), (DICE, 3 / 36, 21 / 36)],
)
def test_the_areas_are_the_probabilities(problem, asked, evidence):
    rectangles = [s for s in figure(problem, "area").drawing(EASEL).shapes if isinstance(s, Rectangle)]
    square = max(each.width * each.height for each in rectangles)

    def area(role):
        return sum(s.width * s.height for s in rectangles if s.fill == f"{role}-fill" and not s.colour) / square

    assert (area("asked"), area("asked") + area("observed")) == pytest.approx((asked, evidence))


def test_a_figure_that_is_not_to_scale_says_so():
    assert "Not to scale" in shown(SYMBOLS, "area").latex()
    assert "thinner" in shown(MEDICAL.replace("1%", "1e-5"), "area").latex()
    assert "thinner" not in shown(MEDICAL, "area").latex()


def test_natural_frequencies_are_whole_people():
    assert cells(MEDICAL)[1:] == [
        ["D", "99", "1", "100"],
        ["not D", "495", "9,405", "9,900"],
        ["total", "594", "9,406", "10,000"],
    ]
    counted = "counts Sex, Grade\n A B\n boy 2 5\n girl 4 6\nend\nP(Grade = A | Sex = boy) = ?"
    assert [row[1:] for row in cells(counted)[1:]] == [["2", "5", "7"], ["4", "6", "10"], ["6", "11", "17"]]


def test_the_bayes_table():
    assert cells(FACTORIES)[2] == ["H2", "0.3", "0.25", "0.075", "15/49"]
    assert cells(SYMBOLS)[1][:3] == ["D", "p", "s"]
    assert "10,000" in symprob.run(MEDICAL.replace("P(D | T) = ?", "find P(D | T) by table")).text()


def test_a_continuous_reading_has_densities_for_likelihoods():
    problem = "P(A) = 1/4; W | A ~ Uniform(0, 2); W | not A ~ Uniform(0, 4); P(A | W = 1) = ?"
    assert cells(problem)[1:3] == [["A", "1/4", "1/2", "1/8", "2/5"], ["not A", "3/4", "1/4", "3/16", "3/5"]]
    assert subject(problem, "plot").posterior == (0.4, 0.6)


def test_a_proof_has_a_tree_without_numbers():
    tree = subject("prove P(H | E) = P(E | H) P(H) / P(E)", "tree")
    assert plain(next(leaves(tree.branches)).joint.value) == "P(H) P(E | H)"


@pytest.mark.parametrize(
    ("problem", "kind", "status", "reason"),
    [
        ("P(T | D) = 0.9; P(D | T) = ?", "tree", "undetermined", "do not determine P(D)"),
        ("P(A) = 0.2; P(A) = 0.3; P(A) = ?", "area", "contradiction", "cannot all hold"),
        ("P(A) = 0.2; P(not A) = ?", "area", "value", "two events"),
        ("P(A) = 0.2; P(not A) = ?", "network", "value", "no network"),
        ("P(A) = 0.5; P(B) = 0; P(A | B) = ?", "tree", "undefined", "probability 0"),
        (COIN, "tree", "value", "show plot"),
        ("P(A_i) = p for i = 1..n; independent A_1..A_n; P(A_1..A_n) = ?", "tree", "value", "definite number"),
        (SYMBOLS, "plot", "value", "numbers for all the symbols"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(problem, kind, status, reason):
    answer = shown(problem, kind)
    assert answer.status == status and reason in answer.text().partition("not shown")[2]


def test_a_figure_changes_no_step_and_survives_saving(tmp_path, capsys):
    assert shown(TWICE, "tree, table").json() == symprob.run(TWICE)[0].json()
    assert main(["-e", MEDICAL + KINDS, "-o", str(tmp_path / "saved.json")]) == 0
    assert main([str(tmp_path / "saved.json")]) == 0 and "9,405" in capsys.readouterr().out


def test_a_bare_show_picks_the_figure():
    problems = MEDICAL, f"network D -> T; {MEDICAL}", COIN
    assert [shown(problem, "").figures[0].kind for problem in problems] == ["tree", "network", "plot"]


def test_the_network_marks_its_nodes_and_keeps_them_apart():
    graph = subject(TWICE, "network")
    assert [(plain(n.label), n.parents, n.role) for n in graph.nodes] == [
        ("D", (), "asked"),
        ("T1", (0,), "observed"),
        ("T2", (0,), "observed"),
    ]
    drawing = next(blocks(symprob.run(wide_network(6, 6))[0].verdict, Style())).drawing(EASEL)
    nodes = [shape for shape in drawing.shapes if isinstance(shape, Rectangle) and shape.radius]
    assert len(nodes) == 36
    assert all(0 <= n.x <= drawing.width - n.width and 0 <= n.y <= drawing.height - n.height for n in nodes)
    for a, b in combinations(nodes, 2):
        assert a.x + a.width < b.x or b.x + b.width < a.x or a.y + a.height < b.y or b.y + b.height < a.y


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_shaped_network_has_no_crossing(seed):
    draw = random.Random(seed)
    layers = Layers([[], *([draw.randrange(node)] for node in range(1, 30))])
    assert layers.crossings(layers.rows) == 0
    assert all(layers.depth[b] == layers.depth[a] + 1 for route in layers.routes for a, b in pairwise(route))


def test_the_plot_has_the_three_curves():
    plot = subject(COIN, "plot")
    inner = [
        row for row in zip(plot.places, plot.prior, plot.likelihood, plot.posterior, strict=True) if 0 < row[0] < 1
    ]
    assert len(inner) > 100
    for x, prior, likelihood, posterior in inner:
        expected = 6 * x * (1 - x), comb(10, 8) * x**8 * (1 - x) ** 2, 13 * comb(12, 3) * x**9 * (1 - x) ** 3
        assert (prior, likelihood, posterior) == pytest.approx(expected)


def test_a_pole_does_not_flatten_the_plot():
    _, top = series(subject(COIN.replace("Beta(2, 2)", "Beta(1/2, 1/2)"), "plot"))
    assert 3 < top < 5


@pytest.fixture(scope="module")
def gallery():
    drawn = (problem + KINDS for problem in (MEDICAL, DOORS, SYMBOLS, TWICE, DICE))
    long = MEDICAL.replace("D", "D" * 90) + KINDS
    return symprob.run(parts(*drawn, odd_names(), long, wide_network(6, 6), f"{COIN}\nshow plot"))


@pytest.mark.parametrize("format", ["latex", "beamer"])
def test_tikz_fits_the_narrowest_page(tmp_path, gallery, format):
    fragment = gallery.render(format)
    host = r"\documentclass[12pt]{article}" if format == "latex" else r"\documentclass[handout]{beamer}"
    assert "tikz" in fragment.partition("\n")[0] and fragment.count("\\begin{tikzpicture}") >= 25
    source = f"{host}\\usepackage{{amsmath,amssymb,tikz}}\\begin{{document}}\n{fragment}\\end{{document}}"
    assert "9,405" in pdf_text(compile_latex(source, tmp_path))


def test_names_stay_text(tmp_path):
    answer = symprob.run(odd_names())[0]
    assert main(["-e", odd_names(), "-o", str(tmp_path / "typst.pdf")]) == 0
    bare = symprob.run(odd_names().partition("\nshow")[0])[0]
    assert len(answer.figures) == 5
    pictured = "".join("".join(ElementTree.fromstring(picture.svg).itertext()) for picture in answer.figures)
    texts = (
        pdf_text(tmp_path / "typst.pdf", "-raw"),
        pdf_text(compile_latex(answer.latex(standalone=True), tmp_path), "-raw"),
    )
    for name in TYPED:
        assert name in pictured
        for text in texts[: 1 if "$" in name else 2]:  # TeX draws an underscore as a rule
            assert text.replace(" ", "").count(name.replace(" ", "")) > bare.text(standalone=True).count(name)
    assert "<script" not in answer.markdown().replace(answer.markdown().split("```text")[1].split("```")[0], "")


@pytest.mark.parametrize(("lang", "words"), [("ru", ("10 000", "0,0099", "запрос")), ("zh", ("合计", "查询", "似然"))])
def test_other_languages(tmp_path, lang, words):
    source = symprob.run(MEDICAL + KINDS + ", plot").beamer(lang=lang, standalone=True)
    text = pdf_text(compile_latex(source.replace("[aspectratio", "[handout,aspectratio"), tmp_path))
    assert all(word in text for word in words)


def test_nothing_is_loaded_unless_a_figure_is_asked_for():
    def loaded(problem):
        code = f"import sys, symprob; symprob.run({problem!r}).beamer(); print(*sys.modules)"
        return subprocess.check_output([sys.executable, "-c", code], env=ENVIRONMENT, text=True).split()

    assert [name for name in loaded(MEDICAL) if "figures" in name or "render.html" in name] == []
    assert "sympy" not in loaded(MEDICAL + KINDS)


@pytest.mark.parametrize("fault", [RecursionError, MemoryError, None])
def test_a_figure_that_is_cut_off_leaves_the_answer(monkeypatch, fault):
    def endless(*_):
        while not fault:
            pass
        raise fault

    monkeypatch.setattr("symprob.answers.figures.Illustrator.figures", endless)
    monkeypatch.setattr(_Engines, "verdict", lambda engines, question, _: engines.solver.answer(question))
    answers = symprob.run(f"{MEDICAL}; show", timeout=0.01)
    assert str(answers[0].value) == "1/6" and "Figure not shown" in answers.text()
