"""Tableaux as arrays of bytes: the narrowest type that loses nothing, and sparse left sparse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otsolve.model.arrays import frozen
from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Tableaux, Violations
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce
from otsolve_proto.converter import at
from otsolve_proto.v1 import model_pb2 as pb

_TYPES: dict[pb.NumberType.ValueType, np.dtype[Any]] = {
    pb.NUMBER_TYPE_UINT8: np.dtype("u1"),
    pb.NUMBER_TYPE_INT16: np.dtype("<i2"),
    pb.NUMBER_TYPE_INT32: np.dtype("<i4"),
    pb.NUMBER_TYPE_FLOAT64: np.dtype("<f8"),
}


def pack(packed: pb.PackedTableaux, tableaux: Tableaux) -> None:
    """Write everything but the constraints."""
    packed.inputs.extend(tableaux.inputs)
    packed.starts.extend(tableaux.starts.tolist())
    packed.outputs.extend(tableaux.outputs)
    packed.hidden.extend(tableaux.hidden)
    packed.rows.extend(tableaux.rows.tolist())
    if tableaux.frequencies.any():
        packed.frequencies.extend(tableaux.frequencies.tolist())
    if isinstance(table := tableaux.violations, np.ndarray):
        _write(packed.violations, table)
    else:
        _write(packed.violations, table.data)
        _write(packed.sparse.starts, table.indptr)
        _write(packed.sparse.columns, table.indices)


def unpack(packed: pb.PackedTableaux, constraints: Constraints) -> Tableaux:
    """Read packed tableaux, trusting no length and no index."""
    size = len(packed.outputs)
    enforce("candidates", size, "the set of tableaux")
    return Tableaux(
        constraints,
        inputs=tuple(packed.inputs[:]),
        starts=np.array(packed.starts[:], np.int64),
        outputs=tuple(packed.outputs[:]),
        violations=_violations(packed, size, len(constraints)),
        frequencies=np.array(packed.frequencies[:]) if packed.frequencies else np.zeros(size),
        hidden=tuple(packed.hidden[:]),
        rows=np.array(packed.rows[:], np.int64),
    )


def _violations(packed: pb.PackedTableaux, height: int, width: int) -> Violations:
    cells = at("violations", _read, packed.violations)
    enforce("cells", len(cells), "the table of violations")
    if not packed.HasField("sparse"):
        expectation = f"{height} candidates by {width} constraints, not {len(cells)} numbers"
        require(len(cells) == height * width, "violations", expectation)
        return frozen(np.array(cells, np.float64).reshape(height, width))

    from scipy.sparse import csr_array

    starts = _indexes(packed.sparse.starts, height + 1, len(cells) + 1, "sparse.starts")
    columns = _indexes(packed.sparse.columns, len(cells), width, "sparse.columns")
    require(
        starts[0] == 0 and starts[-1] == len(cells) and (np.diff(starts) >= 0).all(),
        "sparse.starts",
        "in ascending order from 0 to the number of violations",
    )
    return csr_array((cells.astype(np.float64), columns, starts), shape=(height, width))


def _indexes(numbers: pb.Numbers, length: int, bound: int, field: str) -> NDArray[np.int32]:
    indexes = at(field, _read, numbers)
    require(
        indexes.dtype.kind != "f"
        and len(indexes) == length
        and (not length or 0 <= indexes.min() <= int(indexes.max()) < bound),
        field,
        f"{length} numbers of an integer type, each from 0 to {bound - 1}",
    )
    return np.array(indexes, np.int32)


def _write(numbers: pb.Numbers, array: NDArray[Any]) -> None:
    with np.errstate(invalid="ignore"):
        for number_type, dtype in _TYPES.items():
            if ((narrow := array.astype(dtype)) == array).all():
                numbers.type, numbers.data = number_type, narrow.tobytes()
                return


def _read(numbers: pb.Numbers) -> NDArray[Any]:
    if (dtype := _TYPES.get(numbers.type)) is None:
        names = ", ".join(map(pb.NumberType.Name, _TYPES))
        raise InputError(f"type must be one of {names}", "type")
    data = numbers.data
    require(len(data) % dtype.itemsize == 0, "data", f"{dtype.itemsize} bytes for each number")
    return np.frombuffer(data, dtype)
