"""The typeset formats, compiled by the programs that will read them."""

import re
import sys

import pytest
from hard_sheets import NAMES, every_kind, odd_names, too_large
from tools import compile_latex, katex_faults, pdf_text

import symprob
from symprob.cli import main
from symprob.layout.blocks import Style
from symprob.layout.sheet import sheet
from symprob.render import render
from symprob.render.pictures import picture
from symprob.render.text import Terminal
from symprob.terms.wording import columns

MEDICAL = "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05; P(D | T) = ?"
VERDICTS = """
P(Défaut) = 0.3; P(Geprüft | Défaut) = 0.5
part a
P(Geprüft) = ?
prove P(Défaut | Geprüft) = 1 - P(not Défaut | Geprüft)
prove P(Geprüft) = 0.5
check P(Défaut and Geprüft) = P(Geprüft | Défaut) = 0.5
part b
P(Défaut) = 0.4
P(Défaut) = ?
"""
ALPHABETS = "P(болен) = 0,01; P(阳性 | болен) = 0,99; P(阳性 | not болен) = 0,05; P(болен | 阳性) = ?"
HOSTS = {"latex": r"\documentclass[12pt]{article}", "beamer": r"\documentclass[handout]{beamer}"}
PACKAGES = r"\usepackage{amsmath,amssymb,xcolor,lmodern}\usepackage[T1]{fontenc}"


def sheets(style, *problems):
    return [sheet("problem", symprob.run(text).problems[0], style) for text in problems]


def everything(style):
    return [*sheets(style, MEDICAL, VERDICTS), every_kind(), odd_names(), too_large()]


@pytest.mark.parametrize("format", ["latex", "beamer"])
@pytest.mark.parametrize("standalone", [True, False])
def test_latex_compiles_with_no_overfull_box(tmp_path, format, standalone):
    style = Style(detail="full", standalone=standalone)
    source = render(everything(style), format, style)
    if standalone:
        source = source.replace("[aspectratio", "[handout,aspectratio")
    else:
        assert source.startswith("% Needs") and "amsmath" in source.partition("\n")[0]
        source = f"{HOSTS[format]}{PACKAGES}\\begin{{document}}\n{source}\\end{{document}}"
    shown = pdf_text(compile_latex(source, tmp_path)).replace(" ", "")
    assert all(name in shown for name in ("\\input{x}", "<script>", '#read("x")', "posterior"))


@pytest.mark.parametrize(("format", "lang", "law"), [("latex", "zh", "全概率公式"), ("beamer", "ru", "Байеса")])
def test_other_alphabets_compile(tmp_path, format, lang, law):
    style = Style(lang=lang, standalone=True)
    source = render(sheets(style, ALPHABETS, VERDICTS), format, style).replace("[aspectratio", "[handout,aspectratio")
    shown = pdf_text(compile_latex(source, tmp_path))
    assert all(word in shown for word in ("болен", "阳性", law))


def test_slides_reveal_a_line_at_a_time(tmp_path):
    source = symprob.run(MEDICAL).beamer(standalone=True)
    posed, *slides = pdf_text(compile_latex(source, tmp_path)).split("\f")[:-1]
    assert "Given" in posed and "Find" in posed
    assert [slide.count("=") for slide in slides] == list(range(1, len(slides) + 1))
    assert ["0.1667" in slide for slide in slides] == [False] * (len(slides) - 1) + [True]
    assert re.search(r"\\alert<2\|handout:0>\{P\(T \\mid D\)", source) and r"\boxed{\frac{1}{6}}" in source


def test_a_long_proof_goes_on_to_further_frames():
    assert "(continued)" in render([too_large()], "beamer", Style())


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_markdown_passes_strict_katex(lang):
    style = Style(detail="full", lang=lang, standalone=True)
    markdown = render([*everything(style), *sheets(style, ALPHABETS)], "markdown", style)
    assert katex_faults(markdown) == []
    assert "<script" not in markdown


def test_typst_keeps_names_as_typed(tmp_path):
    style = Style(detail="full", standalone=True)
    (tmp_path / "page.pdf").write_bytes(picture(everything(style), "pdf", style))
    shown = pdf_text(tmp_path / "page.pdf", "-raw").replace(" ", "")
    assert all(shown.count(name.replace(" ", "")) == 6 for name in NAMES)


def test_a_typst_fragment_can_be_included():
    import typst

    assert typst.compile(f"Before.\n{symprob.run(MEDICAL).typst()}After.".encode()).startswith(b"%PDF")


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<svg"), ("png", b"\x89PNG")])
def test_pictures(tmp_path, kind, start):
    assert main(["-e", MEDICAL, "-o", str(tmp_path / f"proof.{kind}")]) == 0
    assert (tmp_path / f"proof.{kind}").read_bytes().startswith(start)


def test_a_missing_font_or_extra_is_a_message(tmp_path, monkeypatch, capfd):
    output = str(tmp_path / "proof.png")
    assert main(["-e", 'P("\U00031350") = 1; P("\U00031350") = ?', "-o", output]) == 2
    assert "no installed font" in capfd.readouterr().err
    monkeypatch.setitem(sys.modules, "typst", None)
    assert main(["-e", MEDICAL, "-o", output]) == 2
    assert "pip install typst" in capfd.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_worksheet_has_no_answer_before_its_solutions(tmp_path):
    style = Style(standalone=True, worksheet=True)
    source = render(sheets(style, MEDICAL, "P(A) = 0.125; P(not A) = ?; find 2 P(A)"), "latex", style)
    questions, solutions = pdf_text(compile_latex(source, tmp_path)).split("\f")[:2]
    assert all(word in questions and word in solutions for word in ("Problem 1", "Problem 2", "2.2. Find"))
    assert all(value in solutions and value not in questions for value in ("0.1667", "0.875"))


@pytest.mark.parametrize("width", [40, 79])
def test_text_is_fitted_and_loses_nothing(width):
    def digits(text):
        return sorted(re.findall(r"\d", text))

    style = Style(standalone=True)
    fitted = Terminal(style, width).document([every_kind(), too_large()])
    assert max(map(columns, fitted.splitlines())) <= width
    assert digits(Terminal(style, width).document([every_kind()])) == digits(render([every_kind()], "text", style))
    assert str(3**2000) in re.sub(r"\s", "", fitted)


def test_a_short_fraction_of_fractions_has_two_storeys():
    assert r"\frac{p}{(1 + p) / 2}" in symprob.derive("p / ((1 + p) / 2)").latex()


def test_a_worksheet_states_every_fact_that_a_reader_could_not_guess():
    chances = [f"0.{n * n + 11}" for n in range(14)]
    typed = "; ".join(f"P(A_{n}) = {chance}" for n, chance in enumerate(chances))
    text = symprob.run(f"{typed}\nP(B_i) = 1/i for i = 1..40\nP(not A_7) = ?").text(worksheet=True)
    assert all(chance in text for chance in chances)
    assert "P(B_2) = 1/2; …; P(B_40) = 1/40" in text


def test_a_table_of_one_variable_is_stated():
    text = symprob.run("counts X\n a 31\n b 52\n c 17\nend\nP(X = a) = ?").text(standalone=True)
    assert re.search(r"a +31\n +b +52\n +c +17", text)


def test_a_worksheet_poses_a_calculation_without_its_marks():
    posed, _ = symprob.run("P(A) = 0.3; check P(not A) = 1 - 0.4 = 0.6").text(worksheet=True).split("Solutions")
    assert "P(¬A) = 1 − 0.4\n      = 0.6" in posed and "wrong" not in posed


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("find 6 (x - y) + 2 x y", "6(x - y) + 2xy"),
        ("find x * x * y", r"x \times xy"),
        ("find (exp(-x^2) / sqrt(y)) / (1 + 1/x)", r"\frac{\dfrac{e^{-x^{2}}}{\sqrt{y}}}{1 + \tfrac{1}{x}}"),
        (
            "prove P(A | B) = P(B | A) P(A) / (P(B | A) P(A) + P(B | not A) P(not A))",
            r"Prove that }$\displaystyle P(A \mid B) = \frac",
        ),
    ],
)
def test_formulas_are_set_as_in_a_book(question, wanted):
    assert wanted in symprob.run(question).latex()


def test_a_continued_frame_names_its_left_side_and_no_sign_stands_alone():
    problem = """partition Станок1, Станок2, Станок3; P(Станок1) = 0.25; P(Станок2) = 0.35
        P(Брак | Станок1) = 0.05; P(Брак | Станок2) = 0.04; P(Брак | Станок3) = 0.02; P(Станок1 | Брак) = ?"""
    slides = symprob.run(problem).beamer(standalone=True, detail="full")
    openings = re.findall(r"\\begin\{align\*\}\n(.*)", slides)
    assert len(openings) > 1 and all(r"P(\text{Станок}_{1} \mid \text{Брак})" in row for row in openings)
    assert not re.search(r"=\s*\}* \\\\", slides)


def test_letters_side_by_side_are_no_name_to_typst(tmp_path):
    symprob.run("find 2 x y + a theta b^2 c").save(tmp_path / "letters.pdf")
    assert "2𝑥𝑦" in pdf_text(tmp_path / "letters.pdf").replace(" ", "")
