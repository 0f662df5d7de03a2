"""The rules for documents: errors are found, and sound working raises no alarm."""

import pytest

from symprob.marking.documents import check_document
from symprob.terms.spelling import plain, plain_text

GIVEN = r"We have $P(D) = 0.02$, $P(T|D) = 0.9$ and $P(T|D^c) = 0.1$. "
BAYES = r"P(D|T) = \frac{P(T|D)P(D)}{P(T|D)P(D) + P(T|D^c)P(D^c)}"


def verdicts(text, suffix=".md", **options):
    return check_document(text, suffix, timeout=60, **options).verdicts


def statuses(text, **options):
    return [verdict.status for verdict in verdicts(text, **options)]


@pytest.mark.parametrize(
    ("text", "step", "mistake"),
    [
        (r"$$P(A|B) = P(B|A)$$", 1, "transposed-conditional"),
        (GIVEN + r"So $P(D|T) = P(T|D) = 0.9$.", 1, "transposed-conditional"),
        (r"Bayes' rule reads $$P(A|B) = \frac{P(B|A)P(B)}{P(A)}$$", 1, None),
        (r"$$p(y|x) = \frac{p(x|y)p(y)}{p(y)}$$", 1, None),
        (r"$$P(A|B) = \frac{P(A \cap B)}{P(A)}$$", 1, None),
        (r"$$P(A) = P(A|B) + P(A|B^c)$$", 1, "unweighted-cases"),
        (r"$$P(A) = \sum_{i=1}^n P(A|B_i)$$", 1, None),
        (r"$$P(A) = P(A|B)P(B) + P(A|B^c)P(B)$$", 1, None),
        (r"$$P(B_j|A) = \frac{P(A|B_j)P(B_j)}{\sum_i P(A|B_i)}$$", 1, None),
        (r"$$P(A|B) + P(A|B^c) = 1$$", 1, None),
        (r"$$P(A^c \cap B) = 1 - P(A \cap B)$$", 1, None),
        (GIVEN + r"Consider one patient. $$P(T, D) = P(T|D)P(D) = 0.9 \cdot 0.2$$", 2, "miscopied-given"),
        (r"$P(D) = 0.3$. Let $T$ be a hit: $P(T|D) = 0.9$. $P(T, D) = P(T|D)P(D) = 0.9 \cdot 0.03$", 2, None),
        (
            r"$P(S) = 0.1$, $P(H) = 0.9$, $P(W|S) = 0.6$, $P(W|H) = 0.2$. $P(S|W) = \frac{P(W|S)}{P(W|S) + P(W|H)}$",
            1,
            None,
        ),
        (
            r"$P(B_1) = 0.4$, $P(B_2) = 0.6$, $P(A|B_1) = 0.5$, $P(A|B_2) = 0.2$."
            r"$$P(A) = \sum_i P(B_i)P(A|B_i) = 0.4 \cdot 0.5 + 0.6 \cdot 0.3$$",
            2,
            "miscopied-given",
        ),
        (r"$$P(X < 1) = \int_0^1 \frac{x}{2} dx = \frac{x^2}{2} \Big|_0^1$$", 2, None),
        ("```{example, name='Dice'}\n" + r"$P(A) = \frac16 = 0.6$" + "\n```", 2, None),
        (r"$P($two sixes $|$ a double$) = \frac16 = 0.6$", 2, None),
        (r"$$\log P(A|B) = \log P(B|A) + \log P(B) - \log P(A)$$", 1, None),
        (r"$$P(A|B^c) = 1 - P(A|B)$$", 1, "complemented-condition"),
        (r"$$P(A \cup B) = P(A) + P(B) + P(A \cap B)$$", 1, None),
        (r"$$P(A, B, C) = P(A)P(A|B)P(C|A,B)$$", 1, None),
        (r"$$P(X=x|Y=y) = \frac{P(Y=y|X=x)P(Y=y)}{P(X=x)}$$", 1, None),
        (GIVEN + r"$$P(T) = P(T|D)P(D) = 0.018$$", 1, "missing-case"),
        (GIVEN + r"$$P(T \cap D) = P(T)P(D) = 0.116 \cdot 0.02$$", 1, "assumed-independence"),
        (GIVEN + rf"$${BAYES} = \frac{{0.9 \cdot 0.2}}{{0.9 \cdot 0.2 + 0.1 \cdot 0.98}}$$", 2, "miscopied-given"),
        (GIVEN + r"Hence $P(D|T) \approx 0.9$.", 1, None),
        (r"Let $P(A) = 0.3$ and $P(A^c) = 0.6$.", 1, None),
        (r"$P(A) = 0.7$, $P(B) = 0.6$. $$P(A \cup B) = P(A) + P(B) = 1.3$$", 1, "assumed-disjoint"),
        (r"$$P(A \cup B) = P(A) + P(B) = 0.7 + 0.6 = 1.3$$", 1, "assumed-disjoint"),
        (rf"$${BAYES} = \frac{{0.9 \cdot 0.02}}{{0.9 \cdot 0.02 + 0.15 \cdot 0.8}}$$", 2, None),
        (r"$$P(X \le 1) = \int_0^1 \frac{x}{2} \, dx = \frac12$$", 2, None),
        (r"$$P(D) = \frac{1}{4000} = 0.0025$$", 2, "arithmetic"),
        ("# The birthday paradox\n\n" + r"$P(M) = 1 - \frac{364}{365} = 0.027$", 2, "arithmetic"),
        (r"$$P(A) = 0.5 \cdot 0.4 + 0.1$$ $$P(A) = 0.4$$", 1, None),
        (r"$$P(A) = \frac{\#A}{\#\Omega} = \frac{6}{36} = \frac15$$", 3, "arithmetic"),
        (r"$$P(\text{two red}) = \frac{C_5^2}{C_8^2} = \frac{10}{56}$$", 2, "arithmetic"),
        (
            r"$P(H_1) = 0.5$, $P(H_2) = 0.3$, $P(H_3) = 0.2$, $P(A|H_1) = 0.1$, $P(A|H_2) = 0.2$, $P(A|H_3) = 0.3$."
            r"$$P(A) = P(H_1)P(A|H_1) + P(H_2)P(A|H_2) = 0.11$$",
            1,
            None,
        ),
    ],
)
def test_an_error_is_found(text, step, mistake):
    *others, last = verdicts(text)
    assert (last.status, getattr(last, "first_wrong", None)) == ("wrong", step)
    assert mistake is None or mistake in last.mistakes
    assert all(verdict.status == "correct" for verdict in others)


@pytest.mark.parametrize(
    "text",
    [
        rf"$${BAYES} = \frac{{0.02 \cdot 0.9}}{{0.98 \cdot 0.1 + 0.02 \cdot 0.9}} \approx 0.155$$",
        rf"$${BAYES} = \frac{{0.9}}{{0.9 + 0.1}} = 0.9$$",
        rf"$${BAYES} = \frac{{18}}{{18 + 98}} = \frac{{9}}{{58}}$$",
        rf"$${BAYES} = \frac{{sp}}{{sp + f(1 - p)}}$$",
        r"$$P(A_i|B) = \frac{P(B|A_i)P(A_i)}{\sum_j P(B|A_j)P(A_j)}$$",
        r"$$P(A_1 \cap \cdots \cap A_n) = P(A_1)P(A_2|A_1) \cdots P(A_n|A_1 \cap \cdots \cap A_{n-1})$$",
        r"$$P\left(\bigcup_{i=1}^\infty A_i\right) = \sum_{i=1}^\infty P(A_i)$$",
        r"$$P(A \cup B) \le P(A) + P(B)$$",
        r"$$P\left(\bigcup_{i=1}^n A_i\right) = 1 - \prod_{i=1}^n (1 - P(A_i))$$",
        r"$$P(X_1, X_2, ..., X_d | C) = \prod_{i=1}^d P(X_i|C)$$",
        r"$P(S) = P(H) = 0.5$, $P(W|S) = 0.6$, $P(W|H) = 0.2$. $P(S|W) = \frac{P(W|S)}{P(W|S) + P(W|H)} = 0.75$",
        r"Let $E = A\bar B + \bar A B$. Then $P(E) = P(A)P(\bar B) + P(\bar A)P(B)$.",
        r"$$P(N > 2) = 1 - P(N = 0) - P(N = 1) - P(N = 2)$$",
        r"$$P(-1 < Z < 2) = P(Z < 2) - P(Z < -1)$$",
        r"$$P(A) = \frac{1}{6} = 0.1(6)$$ $$P(B) = 0.25(2) + 0.1 = 0.6$$",
        r"$$P(A) = 0{,}(3) + 0{,}1(6) = 0{,}5$$",
        r"$$P(\cup_{i=1}^n A_i) = 1 - P(\cap_{i=1}^n A_i^c)$$",
        r"$$P(B) = P(B|A_1)P(A_1) + P(B|A_2)P(A_2) + \ldots P(B|A_n)P(A_n)$$",
        r"$$P(\text{it} & \text{ rains} & \mid \text{cold)} = 1 - P(\text{not it rains} \mid \text{cold})$$",
        r"$$\log P(A|B) = \log P(B|A) + \log P(A) - \log P(B)$$",
        r"$$\ln P(x_1, \dots, x_n) = \sum_{i=1}^n \ln P(x_i)$$",
        r"$$\ln P(A) = \ln 0.5^3 = 3 \ln 0.5$$",
        r"$$P(A) = \frac{365 \cdot 364 \cdots 343}{365^{23}} \approx 0.493$$",
        r"$P(B|A) = 3 P(B|A^c)$. $$P(A|B) = \frac{P(B|A)P(A)}{P(B|A)P(A) + P(B|A^c)P(A^c)}$$"
        r"So $$P(A|B) = \frac{3 P(B|A^c)P(A)}{3 P(B|A^c)P(A) + P(B|A^c)P(A^c)}$$",
        r"$$p(\vy_{1:n}) = \int p(\vy_{1:n} | \vx) p(\vx) d\vx$$",
        r"For $(\sum_i |x_i|)$ and $|x|\le|y|$: $$P(A) = \sum_{i=1}^2 i/4 \le 1$$",
        r"$$P(A \oplus B | C) P(C) = P(C | A \oplus B) P(A \oplus B)$$",
        r"$P(X=1) = P(X=2) = \cdots = P(X=6) = \frac16$, so $P(X=1) + P(X=6) = \frac13$",
        r"$$P(A) = \sum_{k=0}^\infty (1/4)^k \cdot \frac12 = \frac23$$",
        r"$$P(X=1) = b(1; 2, 0.5) = \mathsf{Binomial}(1 \mid 2, 0.5) = 2 \cdot 0.25 = 0.5$$",
        r"$$P(B \neg A) = P(B) - P(AB)$$",
        r"$$P(X > 1) = \int_1^\infty 3e^{-3x} dx = \left[-e^{-3x}\right]_1^\infty = e^{-3}$$",
        r"$$P(A) = {}^{4}\mkern-1mu C_{2} \cdot 2^{-4} = \frac38 (\#eq:coins)$$",
        r"$$P(A|B) = \frac{\#(A \cap B)}{\# B} = \frac26 = \frac13$$",
        GIVEN + r"Consider cats: $$P(T, D) = P(T|D)P(D) = 0.7 \cdot 0.4 = 0.28$$",
        r"$$p(\theta|x) = \frac{p(x|\theta)p(\theta)}{\int p(x|\theta')p(\theta')\,d\theta'}$$",
        r"$$p(\theta|x) \propto p(x|\theta)p(\theta)$$",
        r"$$p_{Y|X}(y|x) = \frac{p_{X,Y}(x,y)}{p_X(x)}$$",
        r"$$P(X=x) = \sum_y P(X=x|Y=y)P(Y=y)$$",
        r"$$P(B,E,A,J,M) = P(B)P(E)P(A|B,E)P(J|A)P(M|A)$$",
        r"$$P(y|x_1,x_2) = \frac{P(y)P(x_1|y)P(x_2|y)}{P(x_1)P(x_2)}$$",
        r"$$P(S|u,v) = \frac{P(u|S)P(v|S)P(S)}{P(u|S)P(v|S)P(S) + P(u|H)P(v|H)P(H)}$$",
        r"$$P(w_3|w_1,w_2) \approx P(w_3|w_2)$$",
        r"$$P(X \ge 1) = 1 - P(X = 0) = 1 - 0.9^3 = 0.271$$",
        r"$$P(X \le 1) = P(X = 0) + P(X = 1) = 0.25 + 0.5 = 0.75$$",
        r"$$P(X > 3 | X > 1) = \frac{P(X > 3)}{P(X > 1)} = \frac{1/2}{5/6} = 0.6$$",
        r"$$P(HT \cup TH) = P(HT) + P(TH) = \frac14 + \frac14 = \frac12$$",
        r"$$P(A) = \frac{n(A)}{n(S)} = \frac{|A|}{|\Omega|} = \frac{12}{52} = \frac{3}{13}$$",
        r"$$P(X = 2) = {}_5C_2 (0.5)^2 (0.5)^3 = {5 \choose 2} \cdot 2^{-5} = 0.3125$$",
        r"$$P(X = 0) = \frac{e^{-2} 2^0}{0!} \approx 0.135$$",
        r"$$P(Z < 1.96) = \Phi(1.96) \approx 0.975$$",
        r"$$P(A) = \frac{2}{3} = 0.666\ldots$$ and $$P(B) = \frac16 = 0.1\overline{6}$$",
        r"$$P(A) = \frac{99}{10{,}098} \approx 0.0098$$",
        r"$$P(A) = \frac{1}{4} \times 100 = 25\%$$",
        r"$$P(H|x) = \frac{P(x_1|H)P(x_2|H)P(H)}{P(x)}$$",
        r"$$P(B|j) = \alpha \sum_a P(B,a,j) = \alpha P(B) \sum_a P(a|B)P(j|a)$$",
        r"$$P(W|S) = P(W|S,C_1)P(C_1) + P(W|S,C_2)P(C_2) + P(W|S,C_3)P(C_3)$$",
        r"$$P(a < X \le b) = P(X \le b) - P(X \le a)$$",
        r"$$p(y|D) = \int p(y|\theta)p(\theta|D)d\theta$$",
        r"$$\hat y = \arg\max_y P(y|x) = \operatorname*{argmax}_y P(x|y)P(y)$$",
        r"$$\begin{cases} P(A^c) = 1 - P(A) \\ P(\Omega) = 1 \end{cases}$$",
        r"$$P(X \le 1) = \int_0^1 \frac{x}{2} \, dx = \frac14 = q$$",
        r"$$P(B|~A) = 1 - P(~B|~A)$$",
        r"$$P(\text{flu}|\text{positive}) = \frac{P(\text{pos}|\text{flu})P(\text{flu})}{P(\text{positive})}$$",
        r"$P(S) = P(S^c) = 1/2$, $P(R|S) = 0.9$, $P(R|S^c) = 0.2$. $$P(S|R) = \frac{P(R|S)}{P(R|S) + P(R|S^c)}$$",
        r"$P(A) = 0.5$, $P(B) = 0.4$, $P(A \cap B) = 0.3 \ne P(A)P(B) = 0.2$",
        r"$P(A \cap B)$ = 0.5 × 0.2 = 10%",
        GIVEN
        + r"$$P(T) = 0.116$$ Now the prior is 30%: "
        + r"$$P(T) = P(T|D)P(D) + P(T|D^c)P(D^c) = 0.9 \cdot 0.3 + 0.1 \cdot 0.7 = 0.34$$",
        r"For one firm, $P(S) = 0.5 \cdot 0.4 = 0.2$. For its larger rival, $P(S) = 0.5 \cdot 0.6 = 0.3$.",
    ],
)
def test_sound_working_passes(text):
    assert set(statuses(text)) == {"correct"}


@pytest.mark.parametrize(
    "text",
    [
        r"A common mistake is to write $P(A|B) = P(B|A)$.",
        r"It is not true in general that $P(A|B) = P(B|A)$.",
        r"Is $P(A|B^c) = 1 - P(A|B)$?",
        r"Many write $P(A|B) = P(B|A)$, which is wrong.",
        r"Suppose that $P(A|B) = P(B|A)$.",
        r"$P(A|B) = P(B|A)$ only if the two events are as likely as each other.",
        r"Часто ошибочно считают, что $P(A|B) = P(B|A)$.",
        r"注意 $P(A|B) = P(B|A)$ 一般不成立。",
        r"The test has $P(T|D) = P(T^c|D^c)$.",
        "True or false?\n\n1. $P(A) \\le 1$\n2. The mean is a number.\n3. $P(A|B) + P(A|B^c) = 1$",
        r"$$\frac{P(W|S)P(S)}{P(W|S)P(S) + P(W|H)P(H)} = \frac{P(W|S)}{P(W|S) + P(W|H)}$$",
        r"$$P(A) = \sum_{i=1}^n \frac16 = \frac13$$",
        r"Smoking raises the risk: $P(C|S) = 23 P(C|S^c)$.",
        r"The two urns are equally likely. $$P(U|R) = \frac{P(R|U)}{P(R|U) + P(R|U^c)}$$",
        r"$P(A) = 0.5$, $P(B) = 0.4$, $P(AB) = 0.3$. We check whether $P(AB) = P(A)P(B)$.",
        r"$P(\text{sunny}|\text{sunny}) = 0.8$",
        r"$p(x|C_1) = 1.6$",
        "Which of the following is possible?\n\n- $P(a) = 0.5$\n- $P(a) = 1.5$\n- $P(a) = -1/4$",
        r"$$P(D|M) = \prod_{i=1}^d P(D_i|M_i)$$",
        r"$$P(D'|D) = \int P(D'|\theta) P(\theta|D) d\theta$$",
        r"$$P(A) = \frac{1}{4} = 25$$",
        r"$$P(A) = \frac{0.0098}{0.0593} \approx \frac16$$",
        r"$$P(A) = 0.33 \cdot 0.5 = \frac16$$",
        r"$$P(A) = \frac{0.0098}{0.0593} \approx \frac{0.0098}{0.059} \approx 0.165$$",
        r"$$P(A) = 0.087 \approx 10\%$$",
        r"$P(A) = 0.2$, $P(B|A) = 0.5$. Take new events with $P(A) = 0.6$, $P(B) = 0.5$, $P(A \cap B) = 0.2$.",
        "1. Here $P(A) = 0.2$.\n2. Of 10 cards, 3 are red: $P(A^c) = 1 - P(A) = 1 - 3/10 = 0.7$",
        "Let $P(A) = 0.2$.\n\n**Problem 2.** Then $P(A^c) = 0.5$.",
        r"$$P(A) = 2p = 1 - p$$",
        "# Solution 1\n\n$P(A) = 0.2$\n\n# Solution 2\n\nSo $P(A^c) = 0.5$.",
        r"$P(A) = 0.5$, $P(B) = 0.4$, $P(AB) = 0.3$. For disjoint events, $P(A \cup B) = P(A) + P(B)$.",
        r"If $A$ is as likely as $B$, then $P(A|B) = P(B|A)$.",
        r"$P(sun) = 0.5$, $P(rain) = 0.5$, $P(rain|sun) = 0.2$, $P(sun|rain) = 0.4$",
        r"$P(R) = 0.6$. $P(R \cap R) = 0.6 \cdot 0.5 = 0.3$, so $P(R^c) = 0.4$.",
        r"$P(A) = 0.2$. Let $A$ be the event of a six. Then $P(A^c) = 1 - P(A) = 1 - 1/6$.",
        r"$$P(A) = 0.5^10 = \frac{1}{1024}$$",
        r"$$P(A|B) = 3/36 / 6/36 = 1/2$$",
        r"$$P(A) = 0,5 \cdot \frac{3.4}{24} = 0,25$$",
        r"$$\log P(A) = \log 0.25 = -2$$",
        r"$$P(A|B) = \frac{P(AB)}{P(B)} \; (2)$$",
        r"$$P(А|B) P(B) = P(B|A) P(A)$$",
        "$$P(A) = 0.5\nP(B) = 0.2$$ so $P(B^c) = 0.8$",
        r"$$P(A) = 0.5 \ \ P(B) = 0.2$$ so $P(B^c) = 0.8$",
    ],
)
def test_no_false_alarm(text):
    assert "wrong" not in statuses(text)


@pytest.mark.parametrize(
    ("formula", "assumed"),
    [
        (r"P(A \cap B) = P(A)P(B)", ["independent A, B"]),
        (r"P(A \cup B) = P(A) + P(B)", ["disjoint A, B"]),
        (r"P(\text{at least } 1 \text{ of } \{A, B\}) = P(A) + P(B)", ["disjoint A, B"]),
        (r"p_{Y|X}(y|x) = \frac{p(x, y)}{p(x)}", []),
        (r"P(A, B | C) = P(A|C)P(B|C)", ["independent A, B given C"]),
        (r"P(E) = P(E|A)P(A) + P(E|B)P(B)", ["partition A, B"]),
        (r"P(A|B) = \frac{P(A \cap B)}{P(B)}", []),
        (r"P(A) = \sum_{i=1}^n P(A|B_i)P(B_i)", ["partition B_1..B_n"]),
        (r"P(\bigcup_{i=1}^n A_i) \le \sum_{i=1}^n P(A_i)", []),
        (r"P(y|x_1, \dots, x_n) \propto P(y) \prod_{i=1}^n P(x_i|y)", ["independent x_1..x_n given y"]),
    ],
)
def test_what_a_step_needs_is_listed(formula, assumed):
    (verdict,) = verdicts(f"${formula}$")
    assert verdict.status == "correct"
    assert [plain(statement) for statement in verdict.assumes] == assumed


@pytest.mark.parametrize(
    "text",
    [
        # True for three terms, or for two values, only.
        r"$\sum_{i=1}^n P(A) = 3 P(A)$",
        r"$\sum_x P(A) P(X \ne x) = P(A)$",
        # The two sides differ by a constant term, and not by a factor.
        r"$\log P(A|B) \propto \log P(B|A) + \log P(A)$",
        # No independence, disjointness or partition makes these true.
        r"$P(\text{win}) = P(A) P(B) = 0.5 \cdot 0.4$",
        r"$P(X \le 2) = P(X = 0) + P(X = 1)$",
        # Either the prior stands for its complement, or the first two factors have changed places.
        r"$P(T) = P(T|D)P(D) + P(T|D^c)P(D^c) = 0.99 \cdot 0.01 + 0.05 \cdot 0.01$",
        GIVEN + r"In another town, $P(T, D) = P(T|D)P(D) = 0.9 \cdot 0.2$.",
    ],
)
def test_what_is_neither_proved_nor_refuted_is_unknown(text):
    assert statuses(text) == ["unknown"]


def test_a_restated_given_replaces_the_old_one_and_the_report_says_so():
    report = check_document("$P(A) = 0.2$\n\n$P(A) = 0.3$\n\nSo $P(A^c) = 0.7$, and so $P(A^c) = 0.8$.", ".md")
    assert [verdict.status for verdict in report.verdicts] == ["correct", "wrong"]
    (remark,) = report.remarks
    assert (remark.line, plain_text(remark.sentence.text())) == (3, "P(A) = 0.3 replaces P(A) = 0.2, from line 1.")


@pytest.mark.parametrize(("heading", "expected"), [("Solution", ["wrong"]), ("Решение", ["wrong"]), ("Dice", [])])
def test_facts_last_until_a_heading_that_is_no_solution(heading, expected):
    assert statuses(f"$P(A) = 0.2$\n\n## {heading}\n\n$P(A^c) = 0.7$") == expected


@pytest.mark.parametrize("given", [GIVEN, ""])
def test_a_slip_that_is_carried_forward_is_reported_once(given):
    text = (
        r"$$P(T) = P(T|D)P(D) + P(T|D^c)P(D^c) = 0.9 \cdot 0.02 + 0.1 \cdot 0.98 = 0.16$$"
        r"$$P(D|T) = \frac{P(T|D)P(D)}{P(T)} = \frac{0.9 \cdot 0.02}{0.16} = 0.1125$$"
        r"$$P(D^c|T) = 1 - P(D|T) = 1 - 0.1125 = 0.8875$$"
    )
    assert statuses(given + text) == ["wrong", "correct", "correct"]


def test_a_result_is_held_against_later_chains():
    assert statuses(r"$P(B) = 0.5 \cdot 0.4 = 0.2$, so $P(B^c) = 1 - P(B) = 1 - 0.3 = 0.7$") == ["correct", "wrong"]


def test_a_rounded_result_may_be_used_later():
    text = r"$P(B) = \frac{3}{7} \approx 0.43$, so $P(B^c) = 1 - P(B) = 1 - 0.43 = 0.57$"
    assert statuses(text) == ["correct", "rounded"]
    assert not verdicts(text, strict=True)[1].passes


def test_a_step_that_changes_the_best_choice_does_not_pass():
    assert statuses(r"$\arg\max_y P(y|x) = \arg\max_y P(x|y)P(x)$") == ["unknown"]


def test_an_unreadable_chain_is_unknown_with_the_reason():
    (verdict,) = verdicts(r"$P(A) = \mystery{3} = 0.5$")
    assert verdict.status == "unknown"
    assert r"\mystery" in plain_text(verdict.reason.text())


def test_a_reason_quotes_the_step_as_it_was_written():
    (verdict,) = verdicts(r"$\sum_{i=1}^n P(A) = 3 P(A)$")
    assert plain_text(verdict.reason.text()).startswith("sum(P(A), i = 1..n) = 3 P(A) ")


@pytest.mark.parametrize("text", [r"$\ln p(a|y) = -a^2 + c$", r"$L^2 = 1 - p(a|y)$"])
def test_a_definition_is_not_called_correct(text):
    assert statuses(text) == []
