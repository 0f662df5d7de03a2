"""Writes docs/laws.md from the laws' own declarations."""

from itertools import groupby
from pathlib import Path

from symprob.kernel.context import Context
from symprob.kernel.hypotheses import Hypotheses
from symprob.kernel.law import Law, all_laws
from symprob.terms.problem import Fact
from symprob.terms.spelling import plain

OPENING = """# The laws

Each step of a proof is an instance of one of these. The name is what `laws` holds in the JSON output, and the reason
is what a reader sees. A law may be solved for any one quantity in it, and a law of events also holds under a
background condition. `python docs/laws.py` writes this page from the declarations in `symprob/kernel/laws/`.
"""
CHAPTERS = {
    "reasoning": "Citing, algebra and solving",
    "events": "Events",
    "proving": "Cases, signs and bounds",
    "sums": "Sums and products",
    "indexed": "Any number of events",
    "induction": "Chains of events",
    "variables": "Finite variables",
    "networks": "Networks",
    "densities": "Densities",
    "calculation": "Integrating, simplifying and comparing",
    "parameters": "Parameters that the facts fix",
    "moments": "Means and variances of densities",
    "quantiles": "Quantiles of densities",
    "estimates": "Estimates and decisions",
    "unspecified": "Densities that are not given",
}


def instance(law: Law) -> str:
    if not law.example:
        return ""
    context = Context(Hypotheses(Fact(1, claim) for claim in law.when), (), lambda _: False)
    when = "; ".join(f"`{plain(claim)}`" for claim in law.when)
    return (f"`{plain(law.instance(context, *law.example))}`" + f", if {when}" * bool(when)).replace("|", "\\|")


def page() -> str:
    lines = [OPENING]
    for chapter, laws in groupby(all_laws(), key=lambda law: law.instance.__module__.rpartition(".")[2]):
        rows = [(f"`{law.name}`", law.title.en, instance(law)) for law in laws]
        columns = ("Name", "Reason", "For example")[: 2 + any(row[2] for row in rows)]
        lines += [f"## {CHAPTERS.get(chapter, chapter.capitalize())}", ""]
        lines += [f"| {' | '.join(row[: len(columns)])} |" for row in (columns, ("---",) * 3, *rows)]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
