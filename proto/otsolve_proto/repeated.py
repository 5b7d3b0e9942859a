"""Converters for sequences, arrays and mappings, which travel as repeated fields."""

from collections.abc import Callable, Iterable, Mapping
from types import GenericAlias
from typing import Any, get_args, get_origin

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from otsolve.model.ranking import Ranking
from otsolve.runtime.errors import InputError
from otsolve_proto.converter import Converter, MismatchError, at, within
from otsolve_proto.scalars import scalar

ItemCompiler = Callable[[Any, FieldDescriptor], Converter]


def repeated(kind: Any, field: FieldDescriptor, item: ItemCompiler) -> Converter:
    """A sequence, array or mapping, read from and written to a repeated field's container."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is np.ndarray:
        [dtype] = get_args(arguments[1])
        scalar(type(dtype().item()), field)
        return Converter(
            lambda items, array: items.extend(array.tolist()),
            lambda items: np.array(items[:], dtype),
        )
    if origin is Ranking:
        return _sequence(item(str, field), field, Ranking)
    if not arguments or not isinstance(origin, type) or not issubclass(origin, Iterable):
        raise MismatchError(f"{field.full_name} is repeated, and cannot hold {kind}")
    if not issubclass(origin, Mapping):
        gather = origin if origin in (list, frozenset) else tuple
        return _sequence(item(arguments[0], field), field, gather)
    if field.message_type and field.message_type.GetOptions().map_entry:
        values = field.message_type.fields_by_name["value"]
        return _map(item(arguments[1], values), values)
    pairs = _sequence(item(GenericAlias(tuple, arguments), field), field, _distinct)
    return Converter(lambda items, mapping: pairs.write(items, mapping.items()), pairs.read)


def _sequence(
    item: Converter, field: FieldDescriptor, gather: Callable[[list[Any]], Any]
) -> Converter:
    write_item, read_item = item

    def write_messages(items: Any, values: Iterable[Any]) -> None:
        try:
            for value in values:
                write_item(items.add(), value)
        except InputError as error:
            raise within(f"[{len(items) - 1}]", error) from None

    def write_scalars(items: Any, values: Iterable[Any]) -> None:
        items.extend(map(write_item, values) if write_item else values)

    def read(items: Any) -> Any:
        found: list[Any] = []
        try:
            found.extend(map(read_item, items[:]))
        except InputError as error:
            raise within(f"[{len(found)}]", error) from None
        return gather(found)

    return Converter(
        write_messages if field.message_type else write_scalars,
        read if read_item else lambda items: gather(items[:]),
    )


def _map(item: Converter, field: FieldDescriptor) -> Converter:
    """A proto map. It has no order of its own, so it is read in the order of its keys."""
    write_value, read_value = item

    def write(items: Any, mapping: Mapping[Any, Any]) -> None:
        for key, value in mapping.items():
            if field.message_type:
                write_value(items[key], value)
            else:
                items[key] = write_value(value) if write_value else value

    def read(items: Any) -> dict[Any, Any]:
        entries = sorted(items.items())
        return {k: at(f"[{k}]", read_value, v) for k, v in entries} if read_value else dict(entries)

    return Converter(write, read)


def _distinct(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    mapping = {}
    for number, (key, value) in enumerate(pairs):
        if key in mapping:
            raise InputError(f'"{key}" is listed twice (remove one)', f"[{number}]")
        mapping[key] = value
    return mapping
