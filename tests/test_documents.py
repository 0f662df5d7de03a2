"""Finding the mathematics in files, and the linter's report."""

import json

import pytest
from tools import command

from symprob.marking.documents import check_document
from symprob.syntax.documents.passages import read_document
from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError

SLIP = r"P(A) = \frac{1}{4} = 0.52"

TEX = r"""\documentclass{article}
\newcommand{\be}{\begin{equation}}
\newcommand{\ee}{\end{equation}}
\newcommand{\chance}[1]{\Pr(#1)}
\newtheorem{ex}{Exercise}
\begin{document}
% $P(Z) = 1$
It costs \$5, \verb|$P(Z) = 1$| and 5\% of $\chance{A} = 1$.
\begin{verbatim}
$P(Z) = 1$
\end{verbatim}
\begin{ex}
\be
  P(B) = 1 % P(Z) = 1
\ee
\end{ex}
\begin{proof} \(P(C) = 1\) \end{proof}
\section{More} \[ P(D) = 1 \]
\iffalse $P(Z) = 1$ \fi
\end{document}
$P(Z) = 1$
"""

MARKDOWN = r"""---
title: $P(Z) = 1$
---
It costs $5 or more, and `$P(Z) = 1$` is code.
But $P(A) = 1$ is not. <!-- $P(Z) = 1$ -->

```{r}
# $P(Z) = 1$
```

    $P(Z) = 1$

Example 2
=========
So:
$$
P(B)
=
1

$$

### Solution
> ```math
> P(C) = 1
> ```

# More
1. \(P(D) = 1\)
"""


def found(text, suffix):
    return [(p.chain.sides[0].event.name, p.chain.lines[0], p.section) for p in read_document(text, suffix)]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_mathematics_is_found_on_its_line_and_in_its_section(saved):
    assert found(saved(TEX), ".tex") == [("A", 8, 0), ("B", 14, 1), ("C", 17, 1), ("D", 18, 2)]
    assert [(name, line) for name, line, _ in found(saved(MARKDOWN), ".Rmd")] == [
        ("A", 5),
        ("B", 17),
        ("C", 25),
        ("D", 29),
    ]
    a, b, c, d = (section for _, _, section in found(saved(MARKDOWN), ".qmd"))
    assert a < b == c < d


def test_a_notebook_counts_lines_within_cells():
    cells = [
        {"cell_type": "code", "source": [f"# ${SLIP}$"]},
        {"cell_type": "markdown", "source": ["Text\n", "\n", f"${SLIP}$"]},
    ]
    (entry,) = check_document(json.dumps({"cells": cells}), ".ipynb").entries
    assert (entry.cell, entry.line, entry.verdict.status) == (2, 3, "wrong")
    with pytest.raises(InputError, match="notebook"):
        check_document("[1]", ".ipynb")


def test_a_long_run_of_empty_lines_is_counted():
    assert found("\n" * 50_000 + "$P(A) = 1$", ".tex") == [("A", 50_001, 0)]


def test_a_macro_without_end_spoils_only_its_own_formula():
    report = check_document(rf"\def\a{{\a\a}} $P(B) = \a$ ${SLIP}$", ".tex")
    assert [verdict.status for verdict in report.verdicts] == ["unknown", "wrong"]


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize("opener", [r"\[x ", "\\begin{align} x\n", r"\def\a{", r"\newtheorem{", r"\section[ a"])
def test_thousands_of_unclosed_openers_leave_the_rest_readable(opener, suffix):
    report = check_document(f"${SLIP}$\n\n" + opener * 2000, suffix)
    assert [verdict.status for verdict in report.verdicts] == ["wrong"]


def test_the_linter_names_file_and_line_and_sums_up(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text(f"$P(B) = 1/2 = 0.5$\n\n${SLIP}$\n\n$P(C) = \\odd = 1$")
    done = command(notes)
    assert done.returncode == 1
    assert f"{notes}:3: wrong: Step 2" in done.stdout
    assert f"{notes}:5: unknown" in done.stdout
    assert "3 calculations: 1 correct, 1 wrong, 1 unknown" in done.stdout


def test_against_facts_a_condition_is_no_claim_and_a_variance_is_checked():
    facts = read_problem("X ~ Uniform{1..3}; P(A) = p; find P(A)").parts[0].facts
    report = check_document(r"This holds provided $p < 1$, $P(A) > 0$. $\operatorname{Var}(X) = 2/3$", ".md", facts)
    assert [verdict.status for verdict in report.verdicts] == ["correct"]


def test_a_class_is_marked_against_the_facts_with_nothing_assumed(tmp_path):
    (tmp_path / "facts.prob").write_text("P(A) = 0.5; P(B) = 0.4; P(B | A) = 0.6")
    (tmp_path / "one.md").write_text(r"$P(A \cap B) = P(A) P(B|A) = 0.3$")
    (tmp_path / "two.md").write_text(r"$P(A) = 0.6$, $P(A \cap C) = P(A) P(C)$")
    done = command("--facts", *(tmp_path / name for name in ("facts.prob", "one.md", "two.md")))
    rows = [line.split()[1:5] for line in done.stdout.splitlines()[-2:]]
    assert (done.returncode, rows) == (1, [["1", "0", "0", "0"], ["0", "0", "2", "0"]])
