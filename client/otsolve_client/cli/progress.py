"""Progress bars on a terminal."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from otsolve.runtime.progress import Progress, Watcher

if TYPE_CHECKING:
    from tqdm import tqdm

_PATIENCE = 0.5
"""Seconds for which a job may run without a bar."""


@contextmanager
def progress_bars() -> Iterator[Watcher]:
    """A watcher that keeps one bar on standard error, and clears it when its task ends."""
    began = time.monotonic()
    bar: tqdm[NoReturn] | None = None

    def clear() -> None:
        nonlocal bar
        if bar is not None:
            bar.close()
            bar = None

    def watch(progress: Progress) -> None:
        nonlocal bar
        if progress.done == progress.total or (bar is not None and bar.desc != progress.task):
            clear()
        elif bar is not None:
            bar.update(progress.done - bar.n)
        elif time.monotonic() - began > _PATIENCE:
            from tqdm import tqdm

            total = progress.total or None
            bar = tqdm(desc=progress.task, total=total, initial=progress.done, leave=False)

    try:
        yield watch
    finally:
        clear()
