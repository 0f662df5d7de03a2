"""Problems with figures, for the tests of each format."""

import json

from hard_sheets import NAMES

MEDICAL = "P(D) = 1%; P(T | D) = 0.99; P(T | not D) = 0.05; P(D | T) = ?"
DOORS = """Car ~ Uniform{1..3}
Open | Car = 1 ~ Uniform{2, 3}; Open | Car = 2 ~ {3: 1}; Open | Car = 3 ~ {2: 1}
P(Car = 3 | Open = 2) = ?"""
FACTORIES = """partition H1, H2, H3; P(H1) = 0.5; P(H2) = 0.3; P(H3) = 0.2
P(Bad | H1) = 0.1; P(Bad | H2) = 0.25; P(Bad | H3) = 0.6
P(H2 | Bad) = ?"""
SYMBOLS = "P(D) = p; P(T | D) = s; P(T | not D) = f; P(D | T) = ?"
TWICE = """P(D) = 0.1; independent T1, T2 given whether D
P(T1 | D) = P(T2 | D) = 0.9; P(T1 | not D) = P(T2 | not D) = 0.2
P(D | T1, T2) = ?"""
DICE = "X, Y ~ iid Uniform{1..6}; P(X = 3 | X + Y >= 7) = ?"
COIN = "theta ~ Beta(2, 2); K | theta ~ Binomial(10, theta); find distribution(theta | K = 8)"
KINDS = "\nshow tree, area, table, network"
TYPED = NAMES[:4]


def odd_names():
    """Every kind of figure, on names that mean something to one format or another."""
    a, b, c, d = map(json.dumps, TYPED)
    return f"""{a} ~ {{{b}: 0.3, {c}: 0.7}}
P({d} | {a} = {b}) = 0.5; P({d} | {a} = {c}) = 0.1
P({a} = {b} | {d}) = ?{KINDS}, plot"""


def wide_network(layers, width):
    """Each node has two parents in the layer above."""
    edges = (f"N{i}x{(j + k) % width} -> N{i + 1}x{j}" for i in range(layers - 1) for j in range(width) for k in (0, 1))
    return f"network {', '.join(edges)}\nprove independent N0x0, N0x1\nshow network"


def parts(*problems):
    return "\n".join(f"part {number}\n{problem}" for number, problem in enumerate(problems, 1))
