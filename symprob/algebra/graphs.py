"""Directed graphs without cycles, given by each node's parents."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence

from symprob.terms.nodes import Term

Parents = Mapping[Term, Sequence[Term]]


def ancestors(parents: Parents, nodes: Iterable[Term]) -> dict[Term, None]:
    """The nodes and all that lie above them, with parents before their children."""
    found: dict[Term, None] = {}
    entered: set[Term] = set()
    stack = list(nodes)[::-1]
    while stack:
        if stack[-1] in entered:
            found[stack.pop()] = None
        else:
            entered.add(node := stack[-1])
            stack += [parent for parent in reversed(parents.get(node, ())) if parent not in entered]
    return found


def separated(
    parents: Parents, groups: Sequence[Sequence[Term]], fixed: Collection[Term], ties: Sequence[Sequence[Term]] = ()
) -> bool:
    """Whether the fixed nodes d-separate the groups from each other, when something is also known of each tie.

    They do just when no two groups meet in the moral graph of the ancestors, without the fixed nodes.
    """
    leader: dict[Term, Term] = {}

    def find(node: Term) -> Term:
        while (above := leader.get(node, node)) is not node and above != node:
            leader[node] = node = leader.get(above, above)
        return node

    named = [node for nodes in (*groups, *ties, fixed) for node in nodes]
    families = [(node, *parents.get(node, ())) for node in ancestors(parents, named)]
    for clique in (*families, *ties, *groups):
        roots = [find(node) for node in clique if node not in fixed]
        for root in roots[1:]:
            leader[root] = roots[0]
    free = [[node for node in group if node not in fixed] for group in groups]
    roots = [find(group[0]) for group in free if group]
    return len(set(roots)) == len(roots)


def open_path(parents: Parents, starts: Iterable[Term], ends: Collection[Term], fixed: Collection[Term]) -> list[Term]:
    """A shortest path from a start to an end that the fixed nodes leave open; empty if there is none."""
    children: dict[Term, list[Term]] = {}
    for node, own in parents.items():
        for parent in own:
            children.setdefault(parent, []).append(node)
    opened = ancestors(parents, fixed)
    # A state is a node, and whether the path came into it along an arrow.
    paths = {(start, False): [start] for start in starts if start not in fixed}
    queue = deque(paths)
    while queue:
        node, downwards = state = queue.popleft()
        if node in ends and node not in fixed:
            return paths[state]
        onwards = [] if node in fixed else [(child, True) for child in children.get(node, ())]
        if node in opened if downwards else node not in fixed:
            onwards += [(parent, False) for parent in parents.get(node, ())]
        for step in onwards:
            if step not in paths:
                paths[step] = [*paths[state], step[0]]
                queue.append(step)
    return []
