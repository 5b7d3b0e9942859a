"""Results as JSON: a dataclass is an object whose keys are its fields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

import orjson

from otsolve.model.erc import Erc
from otsolve.model.results.outcome import BigInt
from otsolve.model.tableaux import Tableaux
from otsolve.render.digits import to_decimal
from otsolve.runtime.errors import InputError, OtsolveError

_OPTIONS = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def to_json(value: object) -> str:
    """Strict JSON on one line. Big integers are decimal strings; NaN and infinity are null.

    >>> to_json({"ercs": (Erc.parse("WL"),), "error": float("nan")})
    '{"ercs":["WL"],"error":null}'
    """
    try:
        return orjson.dumps(value, _plain, _OPTIONS).decode()
    except orjson.JSONEncodeError as error:  # which wraps whatever _plain raises, a limit too
        if isinstance(error.__cause__, OtsolveError):
            raise error.__cause__ from None
        raise InputError(f"JSON cannot hold this result: {error}") from None


def _plain(value: Any) -> object:
    kind: type = type(value)
    return _converter(kind)(value)


@cache
def _converter(kind: type[Any]) -> Callable[[Any], object]:
    """What takes a value one step towards JSON's own types."""
    if kind is Erc:
        return str
    if kind is Tableaux:
        return lambda tableaux: {"constraints": tableaux.constraints, "tableaux": list(tableaux)}
    if issubclass(kind, Sequence):
        return list
    if issubclass(kind, Mapping):
        return dict
    names = [field.name for field in fields(kind) if not field.metadata.get("local")]
    big = [field.name for field in fields(kind) if field.type == BigInt]

    def convert(record: object) -> object:
        plain = {name: getattr(record, name) for name in names}
        for name in big:
            plain[name] = str(to_decimal(plain[name]))
        return plain

    return convert
