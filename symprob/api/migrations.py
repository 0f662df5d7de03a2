"""Brings a saved proof to the form that the kernel now asks for. The kernel then checks it like any other."""

from __future__ import annotations

from typing import Any

from msgspec.structs import astuple

from symprob.kernel.proof import Proof
from symprob.terms.nodes import Call, Record, Term
from symprob.terms.tree import subterms

OPTIMA = ("argmax", "argmin")


def with_ranges(stored: Proof, fresh: Proof) -> Proof:
    """In a saved proof of `map` or `mle`, an `argmax` may lack its range. A proof found afresh has it."""
    lines = (step.result for chain in fresh.chains for step in chain.steps)
    optima = [call for line in lines for call in subterms(line, Call) if call.name in OPTIMA]
    ranges: dict[tuple[Term, ...], Term] = {
        call.arguments[1:2]: limits for call in optima for limits in call.arguments[2:]
    }

    def ranged(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(ranged, value))
        if isinstance(value, Call) and value.name in OPTIMA and value.arguments[1:] in ranges:
            return Call(value.name, (*value.arguments, ranges[value.arguments[1:]]))
        return type(value)(*map(ranged, astuple(value))) if isinstance(value, Record) else value

    migrated: Proof = ranged(stored) if ranges else stored
    return migrated
