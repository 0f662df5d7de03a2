from symprob.terms.numbers import *  # noqa: F403
