"""An oracle for linear facts that shares nothing with symprob: the simplex method on all outcomes, in fractions.

A constraint is (vector, operator), and says how the vector's product with the outcomes' weights compares with 0.
The weights have any positive total, so every constraint is homogeneous and `> 0` may be scaled to `>= 1`.
"""

from fractions import Fraction


def maximum(objective, equations):
    """Of objective·x, where x >= 0 and row·x = value for each (row, value). None if there is no such x."""
    size, count = len(objective), len(equations)
    table = [
        [Fraction(entry) for entry in (*row, *(int(i == j) for j in range(count)), value)]
        for i, (row, value) in enumerate(equations)
    ]
    basis = list(range(size, size + count))

    def pivot(row, column):
        table[row] = lead = [entry / table[row][column] for entry in table[row]]
        for i, other in enumerate(table):
            if i != row and other[column]:
                table[i] = [a - other[column] * b if b else a for a, b in zip(other, lead, strict=True)]
        basis[row] = column

    def climb(gains):
        while True:
            used = [(gains[b], row) for b, row in zip(basis, table, strict=True) if gains[b]]
            column = next((j for j in range(size) if gains[j] > sum(gain * row[j] for gain, row in used)), None)
            if column is None:
                return sum(gain * row[-1] for gain, row in used)
            pivot(min((r[-1] / r[column], basis[i], i) for i, r in enumerate(table) if r[column] > 0)[2], column)

    if climb([0] * size + [-1] * count) < 0:
        return None
    for row in range(count):
        if basis[row] >= size and (columns := [j for j in range(size) if table[row][j]]):
            pivot(row, columns[0])
    return climb([*objective, *[0] * count])


def _equations(constraints, strict):
    slack = [i for i, (_, operator) in enumerate(constraints) if operator != "="]
    return [
        ([*vector, *(-int(i == j) for j in slack)], int(strict and operator == ">"))
        for i, (vector, operator) in enumerate(constraints)
    ]


def feasible(constraints, size):
    equations = _equations([*constraints, ([1] * size, ">")], strict=True)
    return maximum([0] * len(equations[0][0]), equations) is not None


def supremum(top, bottom, constraints):
    """Of top·x / bottom·x, which must be bounded and defined somewhere, and whether it is attained."""
    equations = _equations([*constraints, (bottom, "=")], strict=False)
    equations[-1] = (equations[-1][0], 1)
    value = maximum([*top, *[0] * (len(equations[0][0]) - len(top))], equations)
    level = [a - value * b for a, b in zip(top, bottom, strict=True)]
    return value, feasible([*constraints, (bottom, ">"), (level, "=")], len(top))
