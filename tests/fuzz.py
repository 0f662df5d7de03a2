"""Fuzzes one reader with atheris: `pip install atheris; python tests/fuzz.py language -max_total_time=300`.

Any exception but InputError is a fault. libFuzzer saves the input, and `-minimize_crash=1 -runs=9999 FILE` shrinks it.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["symprob"]):
    import symprob
    from symprob.api.saved import replay
    from symprob.marking.documents import check_document
    from symprob.syntax.bif import parse_network
    from symprob.syntax.reader import read_problem

EXAMPLES = Path(__file__).parents[1] / "examples"
PROBLEMS = [path.read_text("utf-8") for path in sorted(EXAMPLES.glob("*.prob"))]
NETWORK = """network sky { }
variable Rain { type discrete [2] { yes, no }; }
variable Wet { type discrete [2] { yes, no }; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; default 0.25, 0.75; }
"""
TARGETS = {
    "language": (read_problem, lambda: PROBLEMS),
    "latex": (
        lambda text: check_document(text, ".tex", timeout=2),
        lambda: [symprob.run(text).latex() for text in PROBLEMS],
    ),
    "bif": (lambda text: parse_network(text, "sky.bif"), lambda: [NETWORK]),
    "proof": (lambda text: replay(text, False, 2), lambda: [symprob.run(text).render("json") for text in PROBLEMS]),
}
TOKEN = re.compile(r"\\?\w+|\.\.|\s+|.")


def main():
    read, samples = TARGETS[sys.argv.pop(1)]
    seeds = [TOKEN.findall(text) for text in samples()]

    def mutated(data, size, seed):
        """Tokens are swapped for those of a sample, since changed bytes seldom get past the lexer."""
        draw = Random(seed)
        tokens = TOKEN.findall(data.decode(errors="ignore")) if data and draw.random() < 0.7 else draw.choice(seeds)[:]
        for _ in range(draw.randint(1, 3)):
            donor = draw.choice(seeds)
            here, there = draw.randint(0, len(tokens)), draw.randrange(len(donor))
            tokens[here : here + draw.randint(0, 3)] = donor[there : there + draw.choice((0, 1, 1, 3, 8))]
        return "".join(tokens).encode()[:size]

    def attempt(data):
        with suppress(symprob.InputError):
            read(data.decode(errors="ignore"))

    atheris.Setup([*sys.argv, "-max_len=100000", "-len_control=0"], attempt, custom_mutator=mutated)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
