"""An observed pairing of an input with an overt form."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from otsolve.runtime.errors import InputError


@dataclass(frozen=True, slots=True)
class Observation:
    """``input`` was heard as ``output``, ``count`` times.

    Attributes:
        features: What else was noted, such as ``{"speaker": "A"}``.
        row: The file row, or 0.
    """

    input: str
    output: str
    count: float = 1.0
    features: Mapping[str, str] = field(default_factory=dict, hash=False)
    row: int = field(default=0, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.count < math.inf:
            raise InputError(f"{self}: {self.count} is not a count (use zero or more)", "count")

    def __str__(self) -> str:
        place = f"row {self.row}, " if self.row else ""
        return f'{place}observation "{self.input}" → "{self.output}"'
