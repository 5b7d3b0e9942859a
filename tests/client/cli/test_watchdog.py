"""A list has the whole of its time, and what it has found by then is kept."""

import threading
from math import inf
from types import SimpleNamespace

import pytest

from otsolve.runtime.stream import Stream
from otsolve_client.cli import watchdog
from otsolve_client.cli.watchdog import TimedStream


@pytest.fixture
def clock(monkeypatch):
    """A clock that only the test moves."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize(("deadline", "taken"), [(inf, 10), (9.5, 10), (4.5, 5)])
def test_a_list_goes_on_until_the_deadline_itself(clock, deadline, taken):
    def one_a_second():
        for clock.now in range(10):
            yield clock.now

    timed = TimedStream(Stream.of(one_a_second()), deadline)
    assert (timed.take(None), timed.complete) == (list(range(taken)), taken == 10)


def test_what_was_found_is_kept_while_a_solver_is_stuck_on_the_next(clock):
    released = threading.Event()

    def stuck():
        yield from "ab"
        clock.now = 2
        released.wait()
        yield "c"

    timed = TimedStream(Stream.of(stuck()), 1)
    try:
        assert (timed.take(None), timed.take(None), timed.complete) == (["a", "b"], [], False)
        timed.close()
    finally:
        released.set()
