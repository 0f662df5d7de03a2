"""Probability as a flow that passes one name after another, for facts that have too many cells to list.

Histories that leave the same still to happen are merged. So a hundred events, each with its own probability, and
their intersection take some hundreds of unknowns, where their cells would take 2^100.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symprob.algebra.diagram import ALWAYS, Diagram
from symprob.decide.encoding.measure import MOST_CASES, TOO_MANY_CASES, Measure
from symprob.decide.encoding.polynomials import Amount, minus, times, total
from symprob.decide.statements import bare, is_outcome_name
from symprob.terms.build import conjuncts
from symprob.terms.effort import spend
from symprob.terms.errors import GaveUp
from symprob.terms.nodes import Record, Term
from symprob.terms.statements import Independent, Network

Chances = Callable[[list[int], int], list[Amount]]
"""The chance of each part of a case but the last."""

State = tuple[tuple[tuple[int, int], ...], tuple[tuple[Term, int], ...]]
"""Each event that is begun and still open, with what is left of it; and the values of the parents of later names."""


class Order(Record, frozen=True):
    """A name that has `parents` is independent of those before it, given each of their cases that lies in `given`."""

    names: list[Term]
    parents: dict[Term, list[Term]]
    given: int = ALWAYS


def flow_order(diagram: Diagram, statements: Sequence[Term], names: list[Term]) -> Order | None:
    """None unless all independence comes from one network, or from one statement about plain names."""
    claims = [statement for statement in statements if isinstance(statement, Independent | Network)]
    if len(claims) > 1 or not all(is_outcome_name(diagram, name) for name in names):
        return None
    if not claims:
        return Order(names, {})
    claim = claims[0]
    if isinstance(claim, Network):
        parents = {node: list(above) for node, above in zip(claim.nodes, claim.parents, strict=True)}
        return Order(list(dict.fromkeys([*parents, *names])), parents) if set(parents) <= set(names) else None
    terms = (*claim.whether, *conjuncts(claim.given), *claim.members)
    listed: list[Term] = list(dict.fromkeys(filter(None, map(bare, terms))))
    if claim.pairwise or len(listed) < len(terms):
        return None
    above, members = listed[: -len(claim.members)], listed[-len(claim.members) :]
    return Order(list(dict.fromkeys([*listed, *names])), dict.fromkeys(members, above), diagram.node(claim.given))


class Flows(Measure):
    def __init__(self, diagram: Diagram, prefix: str) -> None:
        super().__init__(diagram, ALWAYS, prefix)
        self._layers: list[tuple[Term, dict[State, list[tuple[Amount, State]]]]] = []

    def mass(self, node: int) -> Amount:
        if node not in self._masses:
            raise GaveUp(TOO_MANY_CASES(count=MOST_CASES))
        return self._masses[node]

    def pour(self, order: Order, events: Sequence[int], chances: Chances) -> None:
        """Lay out the flow, which gives these events, and no others, their masses."""
        events = [event for event in dict.fromkeys(events) if event > ALWAYS]
        needed_until = {parent: name for name, parents in order.parents.items() for parent in parents}
        turns = {name: turn for turn, name in enumerate(order.names)}
        beginning: dict[Term, list[tuple[int, int]]] = {name: [] for name in order.names}
        for event in events:
            first = min(self.diagram.support(event), key=lambda name: turns.get(name, len(turns)))
            beginning.get(first, []).append((event, event))
        arrived: dict[int, list[Amount]] = {event: [] for event in events}
        inflows: dict[State, list[Amount]] = {((), ()): [Fraction(1)]}
        size = 0
        for name in order.names:
            shares: dict[int, list[Amount]] = {}
            layer: dict[State, list[tuple[Amount, State]]] = {}
            self._layers.append((name, layer))
            states, inflows = inflows, {}
            if (size := size + len(states)) > MOST_CASES:
                raise GaveUp(TOO_MANY_CASES(count=MOST_CASES))
            for state, inflow in states.items():
                spend(0.1)
                layer[state] = []
                flows = self._split(self._named(total(inflow)), name, state, order, shares, chances)
                for position, flow in enumerate(flows):
                    still_open = []
                    for event, before in (*state[0], *beginning[name]):
                        if (left := self.diagram.restricted(before, name, position)) == ALWAYS:
                            arrived[event].append(flow)
                        elif left:
                            still_open.append((event, left))
                    values = (*state[1], (name, position))
                    after = tuple(still_open), tuple(pair for pair in values if needed_until.get(pair[0], name) != name)
                    layer[state].append((flow, after))
                    inflows.setdefault(after, []).append(flow)
        for event, flows in arrived.items():
            self._masses.setdefault(event, self._named(total(flows)))

    def _split(
        self, inflow: Amount, name: Term, state: State, order: Order, shares: dict[int, list[Amount]], chances: Chances
    ) -> list[Amount]:
        """The flow on to each of the name's values. `shares` keeps the chances in each case of its parents."""
        diagram = self.diagram
        values = [diagram.value(name, position) for position in range(len(diagram.values(name)))]
        case = diagram.all(diagram.value(*pair) for pair in state[1] if pair[0] in order.parents.get(name, ()))
        if name not in order.parents or not diagram.implies(case, order.given):
            flows: list[Amount] = [self.unknown() for _ in values]
            self.require(total(flows), "=", inflow)
            return flows
        if case not in shares:
            known = chances([diagram.both(value, case) for value in values], case)
            shares[case] = [*known, minus(Fraction(1), total(known))]
            for value, share in zip(values, shares[case], strict=True) if case == ALWAYS else ():
                self.note(value, share)
        flows = [times(share, inflow) for share in shares[case]]
        for flow in flows:
            self.require(flow, ">=", Fraction(0))
        return [self._named(flow) for flow in flows]

    def paths(self, solved: Callable[[Amount], Fraction]) -> Iterator[tuple[dict[Term, int], Fraction]]:
        """Outcomes whose weights add up to a solved flow. They are few, and so are seldom independent."""
        left = {
            (name, state): [solved(flow) for flow, _ in edges]
            for name, layer in self._layers
            for state, edges in layer.items()
        }
        while any(next(iter(left.values()))):
            state, outcome, used = next(iter(left))[1], {}, []
            for name, layer in self._layers:
                flows = left[name, state]
                outcome[name] = position = flows.index(max(flows))
                used.append((flows, position))
                state = layer[state][position][1]
            weight = min(flows[position] for flows, position in used)
            if weight <= 0:
                return
            for flows, position in used:
                flows[position] -= weight
            yield outcome, weight
