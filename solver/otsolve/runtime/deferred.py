"""Fields of a result that are computed only when they are first read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True)
class _Pending:
    compute: Callable[[], object]

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a deep copy gets the value, so that it needs nothing else."""
        return _itself, (self.compute(),)


def later(compute: Callable[[], T]) -> T:
    """What ``compute`` will return, to be given to a ``deferrable`` field."""
    return cast(T, _Pending(compute))


def deferrable(*fields: str) -> Callable[[type[T]], type[T]]:
    """Let some fields of a dataclass be given ``later``.

    >>> @deferrable("total")
    ... @dataclass(frozen=True)
    ... class Bill:
    ...     total: int
    >>> Bill(later(lambda: 2 + 2))
    Bill(total=4)
    """

    def decorate(kind: type[T]) -> type[T]:
        for name in fields:
            setattr(kind, name, _field(name))
        return kind

    return decorate


def _field(name: str) -> property:
    def read(result: object) -> object:
        if isinstance(value := vars(result)[name], _Pending):
            value = vars(result)[name] = value.compute()
        return value

    return property(read, lambda result, value: vars(result).update({name: value}))


def _itself(value: T) -> T:
    return value
