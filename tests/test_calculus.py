"""The worker, the confirmation of SymPy's integrals, and the kernel's refusal of tampered steps."""

import math
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import sympy
from msgspec.structs import replace

from symprob.algebra.calculus.general import confirmed
from symprob.algebra.calculus.known import Known
from symprob.algebra.worker import in_worker, worker
from symprob.answers.certify import certify
from symprob.answers.densities.curves import curves
from symprob.answers.densities.engine import Densities
from symprob.answers.solver import Solver
from symprob.derivation.writing import Writer, given
from symprob.kernel.check import check
from symprob.kernel.context import Rejected
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.proof import Proof
from symprob.syntax.reader import read_problem
from symprob.terms.build import ONE, add
from symprob.terms.clock import time_limit
from symprob.terms.errors import GaveUp


def test_the_worker_is_kept_and_a_runaway_is_killed():
    assert in_worker(math.gcd, 12, 18) == 6
    process = worker.process
    assert in_worker(math.sqrt, -1) is None and worker.process is process
    assert in_worker(time.sleep, 600, seconds=0.1) is None
    assert process.poll() is not None
    assert in_worker(math.gcd, 4, 6) == 2
    process = worker.process
    with pytest.raises(GaveUp), time_limit(0.2):
        in_worker(time.sleep, 600, seconds=600)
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


ORPHAN = """
import pickle, subprocess, time
from symprob.algebra.worker import worker
subprocess.DEVNULL = None
worker.call(abs, (1,), 60)
worker.process.stdin.write(pickle.dumps((pow, (3, 10**12), 0.1)))  # one long call in C
worker.process.stdin.flush()
print(flush=True)
time.sleep(600)
"""


def test_a_worker_that_is_busy_in_c_does_not_outlive_a_killed_parent():
    """The worker inherits standard error, which therefore closes only when it has ended."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ORPHAN], cwd=Path(__file__).parents[1], **pipes) as parent:
        parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=120)
    assert parent.returncode == -signal.SIGKILL


@pytest.mark.parametrize("binder", ["diff", "argmax"])
def test_an_equation_at_one_point_is_not_used_beneath_a_binder(binder):
    [part] = read_problem(f"t^2 = t; prove {binder}(t^2, t) = {binder}(t, t)").parts
    fact, claim = part.facts[0].statement, part.questions[0].statement
    proof = Proof((Writer(claim.left).rewrite(given(fact)).chain(),))
    assert proof.conclusion == claim
    with pytest.raises(GaveUp):
        check(proof, claim, Hypotheses(part.facts), (), lambda _: False)
