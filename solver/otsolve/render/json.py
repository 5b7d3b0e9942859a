"""Results as JSON: a dataclass is an object whose keys are its fields."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import fields
from decimal import Decimal
from functools import cache
from typing import Any

from otsolve.model.erc import Erc
from otsolve.model.results.outcome import BigInt
from otsolve.model.tableaux import Tableaux


def to_json(value: object) -> str:
    """Strict JSON on one line. Big integers are decimal strings; NaN and infinity are null.

    >>> to_json({"ercs": (Erc.parse("WL"),), "error": math.nan})
    '{"ercs": ["WL"], "error": null}'
    """
    return json.dumps(_plain(value), ensure_ascii=False)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, tuple | list):
        kinds = set(map(type, value))
        ready = kinds <= {str, int} or (kinds == {float} and math.isfinite(sum(value)))
        return value if ready else list(map(_plain, value))
    if isinstance(value, Erc):
        return str(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Tableaux):
        return _plain({"constraints": value.constraints, "tableaux": list(value)})
    kind: type = type(value)
    return {name: convert(getattr(value, name)) for name, convert in _converters(kind)}


@cache
def _converters(kind: type) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(f.name, _decimal if f.type == BigInt else _plain) for f in fields(kind)]


def _decimal(number: int) -> str:
    return str(Decimal(number))  # str() refuses an int of more than 4,300 digits
