"""Stopping on Ctrl-C or at a deadline, whatever the job is doing.

Python runs a signal handler only between bytecodes of the main thread, which a native solver
would keep waiting. So the job runs in a second thread, and the main thread does nothing but wait.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import NoReturn, TypeVar

from otsolve_client.cli.status import Status, say

T = TypeVar("T")

_GRACE = 0.4
"""Seconds past the deadline in which a list may still close itself as incomplete."""


def supervise(job: Callable[[], T], timeout: float | None) -> T:
    """What ``job`` returns or raises, unless the process has to end first."""
    outcome = Future[T]()

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=work, daemon=True)
    try:
        worker.start()
        worker.join(None if timeout is None else timeout + _GRACE)
    except KeyboardInterrupt:
        _abandon("interrupted", Status.INTERRUPTED)
    if not outcome.done():
        _abandon(f"no answer within {timeout:g} s (allow more with --timeout)", Status.STOPPED)
    return outcome.result()


def _abandon(reason: str, status: Status) -> NoReturn:
    say(reason)
    sys.stderr.flush()
    os._exit(status)  # an orderly exit would wait for the solver
