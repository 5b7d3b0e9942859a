"""Progress bars on a terminal."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from otsolve.runtime.progress import Progress, Watcher

if TYPE_CHECKING:
    from tqdm import tqdm

_DELAY = 0.5
"""Seconds for which a job may run without a bar."""


@contextmanager
def progress_bars() -> Iterator[Watcher]:
    """A watcher that keeps one bar on standard error, and clears it when its task ends."""
    began = time.monotonic()
    bar: tqdm[NoReturn] | None = None

    def watch(progress: Progress) -> None:
        nonlocal bar
        finished = progress.done == progress.total
        if bar is not None and (finished or bar.desc != progress.task):
            bar.close()
            bar = None
        elif bar is not None:
            bar.update(progress.done - bar.n)
        elif not finished and time.monotonic() - began > _DELAY:
            from tqdm import tqdm

            total = progress.total or None
            bar = tqdm(desc=progress.task, total=total, initial=progress.done, leave=False)

    try:
        yield watch
    finally:
        if bar is not None:
            bar.close()
