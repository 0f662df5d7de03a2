"""Witnesses: models, bounds, conflicts and counterexamples. Start at `models.Models`, which asks the cheapest first.

Whether there is a model: `venn` for a few numbers on a few events, `peeling` for trees and networks, `guesses` for
conditions on symbols, and `encoding` with `smt` (Z3) for what is left.
What the models say: `bounds`, `determinacy`, `symbols` with `parametric`, and `conflicts`.
One model for a reader: `examples` chooses it, with `urns`, and `model` evaluates in it exactly.
"""
