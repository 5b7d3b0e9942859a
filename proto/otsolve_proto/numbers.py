"""Arrays of numbers as bytes, in the narrowest type that loses nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otsolve.runtime.errors import InputError, require
from otsolve_proto.v1 import model_pb2 as pb

_TYPES: dict[pb.NumberType.ValueType, np.dtype[Any]] = {
    pb.NUMBER_TYPE_UINT8: np.dtype("u1"),
    pb.NUMBER_TYPE_INT16: np.dtype("<i2"),
    pb.NUMBER_TYPE_INT32: np.dtype("<i4"),
    pb.NUMBER_TYPE_FLOAT64: np.dtype("<f8"),
}


def write_numbers(numbers: pb.Numbers, array: NDArray[Any]) -> None:
    """Write the cells of an array, row after row."""
    with np.errstate(invalid="ignore"):
        for number_type, dtype in _TYPES.items():
            narrow = array.astype(dtype, copy=False)
            if dtype.kind == "f" or (narrow == array).all():  # NaN does not equal itself
                numbers.type, numbers.data = number_type, narrow.tobytes()
                return


def read_numbers(numbers: pb.Numbers) -> NDArray[Any]:
    """The numbers, in the type in which they were sent."""
    if (dtype := _TYPES.get(numbers.type)) is None:
        names = ", ".join(map(pb.NumberType.Name, _TYPES))
        raise InputError(f"type must be one of {names}", "type")
    data = numbers.data
    require(len(data) % dtype.itemsize == 0, "data", f"{dtype.itemsize} bytes for each number")
    return np.frombuffer(data, dtype)
