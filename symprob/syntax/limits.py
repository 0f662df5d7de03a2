"""The sizes past which input is refused."""

MOST_CHARACTERS = 2_000_000
"""In a problem."""
MOST_FILE_BYTES = 500_000_000
"""In a CSV file."""
MOST_NETWORK_BYTES = 20_000_000
MOST_BRACKETS = 50
"""Open at once."""
MOST_DEPTH = 120
"""Of an expression, with its `let` names written out."""
MOST_SIZE = 1_000_000
"""Terms in a `let` name's definition, with the names that it uses written out."""
MOST_DIGITS = 200_000
"""In a number as typed, counting the zeros that its exponent stands for."""
MOST_VALUES = 1_000_000
"""In a range of values: `{1..6}`."""
MOST_WRITTEN = 100_000
"""Names and facts that a problem's ranges write out: `A_1..A_9`, `for i = 1..9`."""
