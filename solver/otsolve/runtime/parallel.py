"""Independent, repeated jobs (trials, folds, bootstrap fits) spread over cores or a cluster."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict
from typing import TypeVar

from otsolve.runtime.errors import require
from otsolve.runtime.limits import Limits, limited, limits
from otsolve.runtime.progress import report, watching

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_WORTH_A_POOL = 1.0
"""Seconds of work ahead for which starting processes pays."""
_CHUNK = 0.25
"""Seconds of work sent to a process at a time."""
_CHUNKS_IN_FLIGHT = 256

_place = ContextVar[Executor | int | None]("place", default=None)


@contextmanager
def running_on(place: Executor | int | None) -> Iterator[None]:
    """Run repeated jobs on this executor or this many processes. The default is every core.

    >>> with running_on(1):
    ...     list(run_all(abs, [-1, -2], "numbers"))
    [1, 2]
    """
    require(not isinstance(place, int) or place > 0, "workers", "one or more")
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def run_all(function: Callable[[Job], Answer], jobs: Sequence[Job], task: str) -> Iterator[Answer]:
    """``function`` of each job, in order, with progress reported as ``task``.

    The function must pickle, and each job must carry its own seed, so that the answers do not
    depend on where they are computed.
    """
    for done, answer in enumerate(_answers(function, jobs), 1):
        report(task, done, len(jobs))
        yield answer


def exit_with(parent: int) -> None:
    """End this process as soon as the process ``parent`` that started it is gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _answers(function: Callable[[Job], Answer], jobs: Sequence[Job]) -> Iterator[Answer]:
    """Work here until the pace shows that the rest is worth sending out."""
    place, spent = _place.get(), 0.0
    for done in range(1, len(jobs) + 1):
        began = time.perf_counter()
        yield from _run_chunk(function, jobs[done - 1 : done], limits())
        spent += time.perf_counter() - began
        pace = spent / done
        worthwhile = spent > _CHUNK and pace * (len(jobs) - done) > _WORTH_A_POOL
        if isinstance(place, Executor) or (place != 1 and worthwhile):
            executor = place if isinstance(place, Executor) else _pool(place)
            yield from _send(executor, function, jobs[done:], 1 + int(_CHUNK / (pace + 1e-3)))
            return


def _send(
    executor: Executor, function: Callable[[Job], Answer], jobs: Sequence[Job], chunk: int
) -> Iterator[Answer]:
    pending: deque[Future[list[Answer]]] = deque()
    try:
        for start in range(0, len(jobs), chunk):
            some = jobs[start : start + chunk]
            pending.append(executor.submit(_run_chunk, function, some, limits()))
            if len(pending) == _CHUNKS_IN_FLIGHT:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _run_chunk(
    function: Callable[[Job], Answer], jobs: Sequence[Job], inherited: Limits
) -> list[Answer]:
    with limited(**asdict(inherited)), running_on(1), watching(None):
        return [function(job) for job in jobs]


def _pool(workers: int | None) -> Executor:
    # Unlike multiprocessing, loky needs no __main__ guard in the caller's script or notebook.
    from loky import get_reusable_executor

    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    pool: Executor = get_reusable_executor(
        workers, initializer=exit_with, initargs=(os.getpid(),), env=one_thread
    )
    return pool
