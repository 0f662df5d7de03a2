"""Marks calculations that are written in the language."""

from symprob.answers.solver import Solver
from symprob.marking.marker import Marker
from symprob.syntax.reader import read_problem
from symprob.terms.clock import time_limit

SCREENING = "P(D) = 0.01; P(T | D) = 0.99; P(T | not D) = 0.05"
"""P(T) = 0.0594 and P(D | T) = 1/6."""


def marked(facts, *calculations, strict=False):
    """The verdict on the last of the calculations."""
    (part,) = read_problem("\n".join([facts, *(f"check {each}" for each in calculations)])).parts
    marker = Marker(Solver(part.facts), strict)
    with time_limit(30):
        return [marker.mark(question) for question in part.questions][-1]


def summary(verdict):
    """Such as `correct`, or `wrong 2 arithmetic`."""
    if verdict.status != "wrong":
        return verdict.status
    return " ".join(["wrong", str(verdict.first_wrong), *verdict.mistakes])
