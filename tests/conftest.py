"""A run that is started in the background inherits an ignored Ctrl-C, and so would the processes that tests start."""

import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    signal.signal(signal.SIGINT, signal.default_int_handler)
