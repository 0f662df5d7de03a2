"""The worker, the confirmation of SymPy's integrals, and the kernel's refusal of tampered steps."""

import math
import time

import pytest
import sympy
from msgspec.structs import replace

from symprob.algebra.calculus.general import confirmed
from symprob.algebra.calculus.known import Known
from symprob.algebra.worker import bounded, worker
from symprob.answers.certify import certify
from symprob.answers.densities.curves import curves
from symprob.answers.densities.engine import Densities
from symprob.answers.solver import Solver
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.syntax.reader import read_problem
from symprob.terms.build import ONE, add
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp


def test_the_worker_is_kept_and_a_runaway_is_killed():
    assert bounded(math.gcd, 12, 18) == 6
    process = worker.process
    assert bounded(math.sqrt, -1) is None and worker.process is process
    assert bounded(time.sleep, 600, seconds=0.1) is None
    assert process.poll() is not None
    assert bounded(math.gcd, 4, 6) == 2
    process = worker.process
    with pytest.raises(GaveUp), time_limit(0.2):
        bounded(time.sleep, 600, seconds=600)
    assert process.poll() is not None


def test_a_wrong_integral_is_not_confirmed():
    x, a = sympy.symbols("x a", real=True)
    whole, known = sympy.Integral(1 / (a + x), (x, 0, 1)), Known().between(a, 0, 5)
    assert confirmed(whole, sympy.log(1 + 1 / a), known)
    assert not confirmed(whole, sympy.log(1 + a), known)


@pytest.mark.parametrize(
    "text",
    [
        "density X, Y = c*X for 0 < Y < X < 1; find E[Y | X > 1/2]",
        "t ~ Beta(2, 3); K | t ~ Binomial(5, t); find E[t | K = 2]",
        "w ~ Laplace(0, 1); Y | w ~ Normal(w, 1); find map(w | Y = 3)",
    ],
)
def test_no_step_can_be_changed(text):
    [part] = read_problem(text).parts
    solver = Solver(part.facts)
    verdict = solver.answer(part.questions[0])
    chains = verdict.proof.chains
    for i, chain in enumerate(chains):
        for j, step in enumerate(chain.steps):
            rewrite = replace(step.rewrites[0], replacement=add(step.rewrites[0].replacement, ONE))
            forged = replace(step, result=add(step.result, ONE), rewrites=(rewrite, *step.rewrites[1:]))
            changed = replace(chain, steps=(*chain.steps[:j], forged))
            proof = Proof((*chains[:i], changed, *chains[i:]))
            with pytest.raises(Rejected):
                certify(replace(verdict, proof=proof), Densities(solver.hypotheses))


def test_curves():
    [part] = read_problem("t ~ Beta(2, 1); X | t ~ Bernoulli(t); find E[t | X = 0]").parts
    found = curves(Hypotheses(part.facts), part.questions[0].expression)
    assert (found.low, found.high) == (0, 1)
    heights = [found.at(curve, [0.25])[0] for curve in (found.prior, found.likelihood, found.posterior)]
    assert heights == pytest.approx([0.5, 0.75, 1.125])
