"""Independent, repeated jobs (trials, folds, bootstrap fits) spread over cores or a cluster.

Starting processes takes longer than most calls do, so jobs run in this process until their pace
shows that the rest is worth sending out. joblib and a bare ``Executor.map`` always start a pool.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict
from functools import partial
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
_MOST_CHUNKS = 10_000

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
    import psutil

    def watch() -> None:
        # os.getppid() will not do: on Windows it keeps the id of a dead parent.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _answers(function: Callable[[Job], Answer], jobs: Sequence[Job]) -> Iterator[Answer]:
    place, spent = _place.get(), 0.0
    for done, job in enumerate(jobs, 1):
        began = time.perf_counter()
        with running_on(1), watching(None):
            answer = function(job)
        spent += time.perf_counter() - began
        yield answer
        pace, left = spent / done, len(jobs) - done
        worthwhile = place != 1 and spent > _CHUNK and pace * left > _WORTH_A_POOL
        if worthwhile or isinstance(place, Executor):
            executor = place if isinstance(place, Executor) else _pool(place)
            size = 1 + max(int(_CHUNK / (pace + 1e-3)), left // _MOST_CHUNKS)
            chunks = [jobs[start : start + size] for start in range(done, len(jobs), size)]
            for answers in executor.map(partial(_run_chunk, function, limits()), chunks):
                yield from answers
            return


def _run_chunk(
    function: Callable[[Job], Answer], inherited: Limits, jobs: Sequence[Job]
) -> list[Answer]:
    with limited(**asdict(inherited)), running_on(1), watching(None):
        return [function(job) for job in jobs]


def _pool(workers: int | None) -> Executor:
    # Unlike multiprocessing, loky needs no __main__ guard in the caller's script or notebook.
    from loky import get_reusable_executor

    libraries = "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"  # the last is for macOS
    one_thread = {f"{library}_THREADS": "1" for library in libraries}
    pool: Executor = get_reusable_executor(
        workers, initializer=exit_with, initargs=(os.getpid(),), env=one_thread
    )
    return pool
