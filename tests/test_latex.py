"""LaTeX mathematics gives the same terms as the symprob language."""

import pytest

import symprob
from symprob.syntax.latex import looks_like_latex, read_chain
from symprob.syntax.parsers import build
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError
from symprob.terms.spelling import plain

SPELLINGS = {
    "P(A | B)": r"""p(A|B) ; \Pr[A \mid B] ; \mathbb{P}\{A \vert B\} ; \mathrm{Pr}\left(A \middle| B\right) ; P(A~|~B)
        ; P_B(A) ; \operatorname{P}\big(A \,\big|\, B\big) ; \text{P}(A \text{ given } B) ; \Pr{A|B} ; P（A｜B）
        ; \mathbb P (A/B) ; \htmlData{id=1}{P(A \mid B)} ; \underbrace{P(A|B)}_{\text{posterior}} ; \boxed{P(A|B)}""",
    "P(not A)": r"""P(A^c) ; P(A^{\mathrm{c}}) ; P(\overline{A}) ; P(\bar A) ; P(\neg A) ; P(\text{not } A) ; P(A')
        ; P(\sim A)""",
    "P(A and B)": r"P(A, B) ; P(A \cap B) ; P(AB) ; P(A \wedge B) ; P(A \text{ and } B) ; P(A \cdot B) ; P(A \& B)",
    "P(A or B)": r"P(A \cup B) ; P(A \vee B) ; P(A + B) ; P(\text{A or B})",
    "P(A and not B)": r"P(A \setminus B) ; P(A - B) ; P(AB^c) ; P(A\overline{B})",
    "P(not A_1)": r"P(\bar{A}_1) ; P(\overline{A_1}) ; P(A_1^c) ; P(A^c_{1}) ; P(A₁ᶜ)",
    'P("+" | not "has flu")': r"P(+ \mid \text{not has flu}) ; P(\text{+} | \neg\text{has flu})",
    'P("T+" | "-")': r"P(T+|-) ; P(T^+ \mid -)",
    "P(Ω)": r"P(\Omega)",
    "P(X != 2)": r"P(X \ne 2) ; P\{X \neq 2\} ; P(X \not= 2)",
    "P(1 < X <= 4)": r"P(1 < X \leq 4)",
    "P(A_1..A_n)": r"P(A_1, \ldots, A_n) ; P(A_1 \cap A_2 \cap \cdots \cap A_n) ; P(\bigcap_{i=1}^n A_i)",
    "5/6": r"\frac56 ; \dfrac{5}{6} ; {5 \over 6} ; 5 \div 6",
    "binomial(5, 2)": r"\binom{5}{2} ; \binom52 ; {5 \choose 2} ; C_5^2 ; C(5, 2) ; {}^5C_2",
    "0.95 * 2%": r"0{,}95 \cdot 2\% ; .95 \times 2\,\% ; (0.95)(2\%)",
    "3 * 10^(-6)": r"3 \times 10^{-6}",
    "ln(x^2) + ln(x)^2": r"\ln x^2 + \ln(x)^2 ; \ln{x^2} + \ln^2 x",
    "log(sum(P(A_i), i = 1..n))": r"\log \sum_{i=1}^n P(A_i)",
    "1 / sum(P(A_i), i = 1..n)": r"1 / \sum_{i=1}^n P(A_i)",
    "x^(1 / (n + 1))": r"\sqrt[n+1]{x}",
    "1.25e-1": r"1.25\text{e-}1",
    "9 * 8 * 7 * 6 * 5": r"9 \times 8 \times \cdots \times 5",
    "(1 - 1/9) (1 - 2/9) (1 - 3/9) (1 - 4/9)": r"(1 - \frac19)(1 - \frac29) \cdots (1 - \frac49)",
    "P(X = 1) + P(X = 2) + P(X = 3) + P(X = 4)": r"P(X = 1) + \dots + P(X = 4)",
    "2 theta": r"2\theta ; 2 θ",
    "if 0 < x <= 1 then x else 0": r"\begin{cases} x, & \text{if } 0 < x \le 1 \\ 0 & \text{otherwise} \end{cases}",
    "argmin(a^2, a)": r"\arg\min_a a^2 ; \operatorname*{arg\,min}_{a} a^{2}",
    "1000000": r"1{,}000{,}000 ; 1\,000\,000",
    "sum(P(B | A_i) P(A_i), i = 1..n)": r"\sum_{i=1}^n P(B|A_i)P(A_i) ; P(B|A_1)P(A_1) + \cdots + P(B|A_n)P(A_n)",
    "prod(P(A_i), i = 1..n)": r"\prod\limits_{i=1}^{n} P(A_i) ; P(A_1) P(A_2) \cdots P(A_n)",
    "E[X] + Var(X)": r"\mathbb{E}[X] + \operatorname{Var}(X)",
    "integral(2 x, x = 0..1)": r"\int_0^1 2x \, dx ; \int_{0}^{1} 2 x \,\mathrm{d}x",
}


@pytest.mark.parametrize(
    ("meant", "latex"), [(meant, each) for meant, all in SPELLINGS.items() for each in all.split(" ; ")]
)
def test_each_spelling_gives_the_term_of_the_plain_language(meant, latex):
    (question,) = read_problem(f"X in {{1..6}}\nfind {meant}").parts[0].questions
    assert plain(read_chain(f"1 = {latex}").check.relations[0].right) == plain(question.expression)


@pytest.mark.parametrize(
    "display",
    [
        r"\begin{align*} P(A) &= 1 - 0.4 \\ &\approx 0.6. \end{align*}",
        r"\begin{eqnarray} P(A) &=& 1 - 0.4 \nonumber \\[2pt] &\approx& 0.6 \label{a} \end{eqnarray}",
        r"\begin{split} P(A) =& 1 - \\ & - 0.4 \quad \text{(since $P(B) = 0.4$)} \\ \approx& 0.6, \end{split}",
        r"\[ P(A) = 1 - 0.4 && \text{complement} \\ \approx \boxed{0.6} \tag{3} \]",
        r"\newcommand{\prb}[1]{\mathbb{P}\left[#1\right]} \def\less{-} $\prb{A} = 1 \less 0.4 \approx 0.6$",
    ],
)
def test_layout_reasons_and_macros_leave_the_chain_alone(display):
    assert [plain(relation) for relation in read_chain(display).check.relations] == ["P(A) = 1 - 0.4", "1 - 0.4 ≈ 0.6"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a{\a\a} P(A) = \a", "expands without end"),
        (r"\def\a#1{\a{#1#1}} P(A) = \a{1}", "expands without end"),
        (r"P(A) = \frac{1}{2", "bracket"),
        (r"P(A) = 6\frac12", "one number or a product"),
        (r"P(A) = \frac{1}{1,000}", "thousands or decimals"),
        (r"P(A) = 1 + \cdots", "dots"),
        (r"P(A) = 2 + 4 + \cdots + 10", "dots"),
        (r"P(A) = 2 + \cdots + 10", "dots"),
        (r"P(A) = 5!!", "double factorial"),
        (r"z = \Phi^{-1}(0.9)", "inverse"),
        (r"P(A) = \ln 2 x", "how far"),
        (r"P(A) = 0.5, \quad P(B) = 0.2", "one at a time"),
        (r"P(\bar A)", "relation"),
        ("P(A) = " + "{" * 500 + "1" + "}" * 500 + r" \cdot 1", "nested"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_chain(text)


def test_the_grammar_has_no_conflict():
    assert build("latex", strict=True).parse("1 + 2")


def test_plain_text_is_not_taken_for_latex():
    assert looks_like_latex(r"P(A \mid B) = 0.5")
    assert not looks_like_latex(r'P(A \ B) = P("a\mid b")')


def test_names_meet_those_of_the_facts():
    given = "Box ~ {red: 1/4, blue: 3/4}; P(H1 | red) = theta; P(H1 | blue) = 0; let Miss = not H1"
    chain = r"P(\text{Miss}) = 1 - P(H_1 \mid \text{Box} = \text{red}) P(\text{red}) = 1 - \frac{\theta}{%s}"
    assert symprob.check(chain % 4, given=given).status == "correct"
    assert symprob.check(chain % 3, given=given).first_wrong == 2


def test_a_decimal_that_ends_in_dots_is_not_cut_off():
    assert symprob.check(r"\frac{2}{7} = 0.2857\ldots").status == "correct"
    assert symprob.check(r"\frac{2}{7} = 0.2867\ldots").status == "wrong"
