"""A field of a result whose many small objects are built only if somebody reads them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class _Deferred:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: object) -> None:
        vars(instance)[self._name] = value

    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            return ()  # dataclasses ask the class for the field's default
        stored = vars(instance)
        if callable(build := stored[self._name]):
            stored[self._name] = build()
        return stored[self._name]


Deferred: Any = _Deferred
"""As a field's default, lets the field be given ``later(...)``. Readers see a plain tuple."""


def later(build: Callable[[], T]) -> T:
    """The value of a deferred field, to be built on first use. ``build`` must pickle.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class Squares:
    ...     items: tuple[int, ...] = Deferred()
    >>> Squares(later(lambda: (1, 4, 9)))
    Squares(items=(1, 4, 9))
    """
    return cast(T, build)
