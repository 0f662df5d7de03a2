"""`python -m symprob`."""

import sys

from symprob.cli import main

if __name__ == "__main__":
    sys.exit(main())
