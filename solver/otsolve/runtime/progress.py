"""How a long job tells whoever is watching how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """``done`` steps out of ``total``, which is 0 when unknown. ``task`` names the steps."""

    task: str
    done: int
    total: int = 0


Watcher = Callable[[Progress], None]
_watcher = ContextVar[Watcher | None]("watcher", default=None)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    """Pass the progress of every job in a ``with`` block to ``watcher``.

    >>> with watching(print):
    ...     report("trials", 1, 4)
    Progress(task='trials', done=1, total=4)
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def watcher() -> Watcher | None:
    """Whoever is watching now."""
    return _watcher.get()


def report(task: str, done: int, total: int = 0) -> None:
    """Tell the watcher, if there is one."""
    if watching_now := watcher():
        watching_now(Progress(task, done, total))
