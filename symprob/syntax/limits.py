"""The sizes past which input is refused."""

MOST_CHARACTERS = 1_000_000
"""In a problem."""
MOST_FILE_BYTES = 500_000_000
"""In a CSV file."""
MOST_NETWORK_BYTES = 20_000_000
MOST_BRACKETS = 50
"""Open at once."""
MOST_DEPTH = 250
"""Of an expression, with its `let` names written out."""
MOST_SIZE = 1_000_000
"""Names and numbers in a problem with its ranges and parts written out, and terms in a `let` name's definition."""
MOST_DIGITS = 200_000
"""In a number as typed, counting the zeros that its exponent stands for."""
MOST_SECONDS = 3
"""For working out an index, a parameter or the end of a range."""
MOST_VALUES = 1_000_000
"""In a range of values: `{1..6}`."""
MOST_WRITTEN = 100_000
"""Names, facts and arrows that a problem's ranges write out: `A_1..A_9`, `for i = 1..9`."""
MOST_LINKED = 1_000
"""Members of a partition or a joint distribution, under `network from facts`."""
