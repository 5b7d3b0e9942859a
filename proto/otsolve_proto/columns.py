"""Long lists as columns, with no message for each row, for a caller that asks for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, get_args, get_type_hints

from google.protobuf.message import Message

from otsolve.model.results.columns import Column, Columns
from otsolve_proto.converter import Converter
from otsolve_proto.numbers import read_numbers, write_numbers
from otsolve_proto.v1 import model_pb2 as pb

ASKING = "otsolve-lists", "columns"
"""The metadata with which a call asks for columns."""

_wanted = ContextVar("columns are wanted", default=False)


@contextmanager
def sending_columns(wanted: bool) -> Iterator[None]:
    """Within the block, write as columns whatever lists can be, if that is ``wanted``."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def rows_or_columns(kind: Any, rows: Converter, name: str) -> Converter:
    """A sequence of dataclasses: as ``rows`` converts it, or as columns in the field ``name``."""
    [row] = get_args(kind)
    types = get_type_hints(row)

    def write(message: Message, values: Any) -> None:
        if _wanted.get() and isinstance(values, Columns) and values:
            for field, column in zip(types, values.columns, strict=False):
                _write(getattr(message, name).add(name=field), column)
        else:
            rows.write(message, values)

    def read(message: Message) -> Any:
        if columns := getattr(message, name):
            return Columns(row, *(_read(column, types[column.name]) for column in columns))
        return rows.read(message)

    return Converter(write, read)


def _write(message: pb.Column, column: Column) -> None:
    labels, numbers = column if isinstance(column, tuple) else ((), column)
    message.labels.extend(labels)
    write_numbers(message.numbers, numbers)


def _read(message: pb.Column, kind: type) -> Column:
    numbers = read_numbers(message.numbers)
    return (message.labels[:], numbers.astype(int)) if kind is str else numbers.astype(kind)
