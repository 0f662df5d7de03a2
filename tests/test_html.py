"""The web page, in a real browser."""

import pytest
from browser import chromium
from figured import FACTORIES, KINDS, MEDICAL, TYPED, odd_names
from hard_sheets import every_kind, too_large

import symprob
from symprob.cli import main
from symprob.layout.blocks import Style
from symprob.render import render

VISIBLE = "getComputedStyle(it).visibility === 'visible'"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def visit(tab, tmp_path):
    def opened(html):
        (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.open(path)
        assert [sent["request"]["url"] for sent in tab.heard("Network.requestWillBeSent")] == [path.as_uri()]
        return tab

    yield opened
    assert tab.heard("Runtime.exceptionThrown") == []


def lines(tab):
    return tab.each(".chain tbody", VISIBLE)


def answer(tab):
    return tab.each("output", "it.textContent")[0]


def test_a_key_reveals_a_step(visit):
    tab = visit(symprob.run(MEDICAL).html())
    assert lines(tab) == [True, False, False, False, False]
    for key, count in (("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("a", 5)):
        tab.press(key)
        assert sum(lines(tab)) == count
    assert tab.each("mfrac", "it.getBoundingClientRect().height > 1.8 * it.firstChild.getBoundingClientRect().height")[
        0
    ]


def test_every_step_shows_in_print_and_without_scripts(visit):
    html = symprob.run(MEDICAL + "; show tree").html()
    tab = visit(html)
    tab.send("Emulation.setEmulatedMedia", media="print")
    assert lines(tab) == [True] * 5
    tab.send("Emulation.setEmulatedMedia", media="")
    tab = visit(html.partition("<script>")[0])
    assert lines(tab) == [True] * 5 and "0.0495" in tab.each("svg", "it.textContent")[0]
    assert tab.each("form, nav", "it.checkVisibility()") == [False, False]


def test_themes(visit):
    def ground():
        return int(tab.each("body", "getComputedStyle(it).backgroundColor")[0][4:].partition(",")[0])

    tab = visit(symprob.run(MEDICAL).html())
    assert ground() == 255
    tab.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    assert ground() < 50
    tab.press("t")
    assert ground() == 255
    tab.send("Emulation.setEmulatedMedia", features=[])


def test_a_slider_moves_the_figure_and_the_answer(visit):
    def areas():
        square, *_ = tab.each("rect[stroke='var(--rule)']", "it.width.baseVal.value * it.height.baseVal.value")
        return [
            size / square
            for size in tab.each(
                "rect[fill$='-fill)']:not([stroke])", "it.width.baseVal.value * it.height.baseVal.value"
            )
        ]

    tab = visit(symprob.run(MEDICAL + "; show area, tree").html())
    assert answer(tab) == "P(D∣T)≈0.1667" and areas() == pytest.approx([0.0099, 0.0495], abs=1e-4)
    tab.slide(0, 0.3)
    tab.slide(2, 0.2)
    assert answer(tab) == f"P(D∣T)≈{0.297 / (0.297 + 0.14):.4f}" and areas() == pytest.approx([0.297, 0.14], abs=1e-4)
    assert all(text in tab.each("svg", "it.textContent")[1] for text in ("30%", "70%", "0.297", "0.56"))
    tab.value("document.querySelectorAll('input')[1].focus()")
    tab.press("End")
    assert answer(tab) == f"P(D∣T)≈{0.3 / 0.44:.4f}" and sum(lines(tab)) == 1
    tab.value("document.querySelector('[type=reset]').click()")
    assert answer(tab) == "P(D∣T)≈0.1667" and tab.each(".stale", "1") == []


def test_a_slider_stops_where_the_facts_would_clash(visit):
    tab = visit(symprob.run(FACTORIES + "; show area").html(lang="ru"))
    assert tab.each("input", "it.disabled") == [False, False, True, False, False, False]
    tab.slide(0, 0.95)
    assert tab.each("input", "it.valueAsNumber")[:3] == [0.69, 0.3, 0.01]
    assert answer(tab).endswith(f"{0.075 / (0.069 + 0.075 + 0.006):g}".replace(".", ","))


def test_sliders_for_variables_and_for_odds(visit):
    boxes = "Box ~ {red: 1/4, blue: 3/4}; X | Box = red ~ Bernoulli(1/2); X | Box = blue ~ Bernoulli(1/3)"
    tab = visit(symprob.run(f"{boxes}; find odds(Box = red | X = 1); show tree").html())
    tab.slide(0, 0.5)
    assert answer(tab).endswith("=1.5")


def test_names_stay_text(visit):
    tab = visit(symprob.run(odd_names()).html())
    tab.slide(0, 0.6)
    assert len(tab.each("script", "1")) == 1
    for selector in ("svg", "math"):
        text = "".join(tab.each(selector, "it.textContent")).replace("\xa0", " ")
        assert all(name in text for name in TYPED)


def test_nothing_makes_the_page_scroll_sideways(visit):
    tab = visit(render([every_kind(), too_large()], "html", Style(detail="full")))
    tab.send("Emulation.setDeviceMetricsOverride", width=1100, height=800, deviceScaleFactor=1, mobile=False)
    assert tab.value("document.documentElement.scrollWidth") <= 1100 and tab.each("merror", "1") == []


def test_reports_and_worksheets(visit, tmp_path):
    (tmp_path / "notes.md").write_text("$P(A) = 0.3$\n\n$$P(\\neg A) = 1 - 0.3 = 0.6$$\n")
    assert main([str(tmp_path / "notes.md"), "-o", str(tmp_path / "report.html")]) == 1
    tab = visit((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert tab.each(".wrong", VISIBLE) == [True] and tab.each(".step", "1") == []
    tab = visit(symprob.run(MEDICAL + KINDS).html(worksheet=True))
    questions, solutions = tab.each("main", "it.textContent")[0].split("Solutions")
    assert "0.0495" not in questions and "0.0495" in solutions


def test_a_bar_between_words_has_its_space(visit):
    tab = visit(symprob.run("P(Old | Faulty) = 0.3; P(Old | Faulty) = ?").html())
    gap = "it.nextElementSibling.getBoundingClientRect().left - it.getBoundingClientRect().right"
    gaps = tab.each("mo", f"it.textContent == '∣' ? {gap} : null")
    assert min(gap for gap in gaps if gap is not None) > 3
