"""Random networks as problems, each with its joint distribution listed outcome by outcome."""

from fractions import Fraction
from functools import cached_property
from itertools import product


class RandomNetwork:
    """Each node is a named event, or a variable with two or three numbers as values. Some entries are 0."""

    def __init__(self, draw, size, zeros, most_parents=2):
        self.draw, self.values, self.parents, self.rows = draw, {}, {}, {}
        for name in (f"V{i}" for i in range(size)):
            self.parents[name] = draw.sample(list(self.values), min(len(self.values), draw.randint(0, most_parents)))
            self.values[name] = draw.choice([(True, False), (0, 1), (0, 1, 2), (1, 2, 5)])
            for case in product(*(self.values[parent] for parent in self.parents[name])):
                weights = [draw.randint(0 if zeros else 1, 3) for _ in self.values[name]]
                weights[0] += not any(weights)
                self.rows[name, case] = {
                    v: Fraction(w, sum(weights)) for v, w in zip(self.values[name], weights, strict=True)
                }
        self.variables = [name for name, values in self.values.items() if values[0] is not True]

    def joint(self, cut=None):
        """With the names in `cut` set by an intervention."""
        return self._listed(cut) if cut else self._joint

    @cached_property
    def _joint(self):
        return list(self._listed(None))

    def _listed(self, cut):
        for values in product(*self.values.values()):
            outcome, weight = dict(zip(self.values, values, strict=True)), Fraction(1)
            for name, value in outcome.items():
                row = self.rows[name, tuple(outcome[parent] for parent in self.parents[name])]
                weight *= (value == cut[name]) if cut and name in cut else row[value]
            yield outcome, weight

    def mass(self, *tests, cut=None):
        return sum(weight for outcome, weight in self.joint(cut) if all(test(outcome) for test in tests))

    def chance(self, *pairs):
        return self.mass(lambda outcome: all(outcome[name] == value for name, value in pairs))

    def cases(self, names):
        return list(product(*([(name, value) for value in self.values[name]] for name in names)))

    def independent(self, first, second, given):
        chance = self.chance
        each = product(self.cases(first), self.cases(second), self.cases(given))
        return all(chance(*a, *b, *c) * chance(*c) == chance(*a, *c) * chance(*b, *c) for a, b, c in each)

    def declarations(self):
        return [f"{name} in {{{', '.join(map(str, self.values[name]))}}}" for name in self.variables]

    def partial_facts(self):
        """True rows, but given any earlier names and not the parents, so that multiplying them out may be wrong."""
        lines = self.declarations()
        for place, (name, values) in enumerate(self.values.items()):
            for pairs in self.cases(self.draw.sample(list(self.values)[:place], self.draw.randint(0, min(place, 2)))):
                given = " | " + ", ".join(self.literal(*pair) for pair in pairs) if pairs else ""
                for value in values[1:]:
                    share = self.chance(*pairs, (name, value)) / self.chance(*pairs)
                    lines.append(f"P({self.literal(name, value)}{given}) = {share}")
        return "\n".join(lines)

    def true_independences(self):
        lines = []
        for _ in range(8):
            first, second, *rest = self.draw.sample(list(self.values), len(self.values))
            group = [second, *rest[: self.draw.randint(0, 2)]]
            given = [name for name in rest if name not in group and self.draw.random() < 0.5]
            if self.independent([first], group, given):
                whether = f" given whether {', '.join(given)}" if given else ""
                lines.append(f"independent {first}, {{{', '.join(group)}}}{whether}")
        return "\n".join(lines)

    def literal(self, name, value):
        return f"{name} = {value}" if name in self.variables else name if value else f"not {name}"

    def facts(self, possible_only=True):
        """Each variable's rows; a named event's only where they are possible, since such a fact says that it is."""
        lines = self.declarations()
        for (name, case), row in self.rows.items():
            pairs = list(zip(self.parents[name], case, strict=True))
            given = " | " + " and ".join(self.literal(*pair) for pair in pairs) if pairs else ""
            if name in self.variables:
                lines.append(f"{name}{given} ~ {{{', '.join(f'{v}: {w}' for v, w in row.items())}}}")
            elif self.chance(*pairs) or not possible_only:
                lines.append(f"P({name}{given}) = {row[True]}")
        return "\n".join(lines)

    def edges(self):
        edges = [f"{parent} -> {name}" for name, parents in self.parents.items() for parent in parents]
        return "network " + ", ".join([*edges, *(name for name in self.values if not any(name in e for e in edges))])

    def event(self, depth=1):
        """Its text, and its test on an outcome."""
        draw, kind = self.draw, self.draw.random()
        if depth and kind < 0.35:
            (a, first), (b, second) = self.event(depth - 1), self.event(depth - 1)
            if kind < 0.2:
                return f"({a} and {b})", lambda outcome: first(outcome) and second(outcome)
            return f"({a} or {b})", lambda outcome: first(outcome) or second(outcome)
        if kind > 0.75 and self.variables:
            names, bound = draw.sample(self.variables, draw.randint(1, len(self.variables))), draw.randint(0, 5)
            return f"{' + '.join(names)} > {bound}", lambda outcome: sum(outcome[name] for name in names) > bound
        name = draw.choice(list(self.values))
        value = draw.choice(self.values[name])
        return self.literal(name, value), lambda outcome: outcome[name] == value
