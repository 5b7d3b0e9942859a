"""Sets of small numbers as Python integers, and their passage to and from NumPy."""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Bools

RowSet = int
"""Some rows of a table, such as ERCs or candidates: bit ``i`` stands for row ``i``."""
ColumnSet = int
"""Some constraints: bit ``i`` stands for column ``i``."""


def members(bits: int) -> list[int]:
    """The positions of the set bits, lowest first.

    >>> members(0b1010)
    [1, 3]
    """
    offset = max(lowest(bits), 0)  # a few rows may stand high in a long table
    digits = f"{bits >> offset:b}"[::-1]
    positions = []
    position = digits.find("1")
    while position >= 0:
        positions.append(offset + position)
        position = digits.find("1", position + 1)
    return positions


def lowest(bits: int) -> int:
    """The position of the lowest set bit."""
    return (bits & -bits).bit_length() - 1


def pack(matrix: Bools) -> list[int]:
    """Each row of a matrix as an integer, with the first column as the lowest bit."""
    packed = np.packbits(np.ascontiguousarray(matrix), axis=1, bitorder="little")
    width = matrix.shape[1]
    return from_bytes(packed.tobytes(), width) if width else [0] * len(packed)


def unpack(rows: Sequence[int], width: int) -> Bools:
    """The matrix that ``pack`` would turn into these integers."""
    size = (width + 7) // 8
    data = np.frombuffer(to_bytes(rows, width), np.uint8)
    return np.unpackbits(data.reshape(len(rows), size), 1, width, "little").view(np.bool_)


def to_bytes(rows: Sequence[int], width: int) -> bytes:
    """Rows of so many bits, end to end, each little-endian in a whole number of bytes."""
    size = (width + 7) // 8
    return b"".join([row.to_bytes(size, "little") for row in rows])


def from_bytes(data: bytes, width: int) -> list[int]:
    """The rows that ``to_bytes`` would turn into these bytes."""
    size = (width + 7) // 8
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def transpose(rows: Sequence[int], width: int) -> list[int]:
    """The columns of the matrix that has these rows.

    >>> transpose([0b01, 0b11], 2)
    [3, 2]
    """
    return pack(unpack(rows, width).T)
