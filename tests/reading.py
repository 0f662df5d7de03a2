"""Short ways for tests to read a problem."""

import pytest

from symprob.syntax.reader import read_problem
from symprob.terms.errors import InputError


def part(text, folder=None):
    return read_problem(text, folder).parts[-1]


def stated(text, folder=None):
    return [fact.statement for fact in part(text, folder).facts if not fact.implied]


def implied(text):
    return [fact.statement for fact in part(text).facts if fact.implied]


def asked(text, folder=None):
    return part(text, folder).questions[-1].expression


def refused(text, folder=None):
    with pytest.raises(InputError) as caught:
        read_problem(text, folder)
    return caught.value
