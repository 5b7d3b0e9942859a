from collections.abc import Callable, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Case:
    """One call of an operation, and the command line that asks the same question."""

    operation: Callable
    args: tuple
    kwargs: dict = field(default_factory=dict)
    argv: Sequence | None = None
