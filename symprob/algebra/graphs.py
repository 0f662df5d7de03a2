"""Connected components, and directed graphs without cycles, given by each node's parents."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from symprob.terms.nodes import Term

Parents = Mapping[Term, Sequence[Term]]
Item = TypeVar("Item")


def components(items: Iterable[Item], names_of: Callable[[Item], Iterable[Hashable]]) -> list[list[Item]]:
    """The items, in order, in groups that have no name in common."""
    listed = list(items)
    leaders = list(range(len(listed)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    first_with: dict[Hashable, int] = {}
    for place, item in enumerate(listed):
        for name in names_of(item):
            leaders[leader(place)] = leader(first_with.setdefault(name, place))
    groups: dict[int, list[Item]] = {}
    for place, item in enumerate(listed):
        groups.setdefault(leader(place), []).append(item)
    return list(groups.values())


def ancestors(parents: Mapping[Item, Sequence[Item]], nodes: Iterable[Item]) -> dict[Item, None]:
    """The nodes and all that lie above them, with parents before their children."""
    found: dict[Item, None] = {}
    entered: set[Item] = set()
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
    named = [node for nodes in (*groups, *ties, fixed) for node in nodes]
    families = [(node, *parents.get(node, ())) for node in ancestors(parents, named)]
    cliques = [*groups, *ties, *families]
    joined = components(range(len(cliques)), lambda place: [node for node in cliques[place] if node not in fixed])
    return all(sum(place < len(groups) for place in places) <= 1 for places in joined)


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
