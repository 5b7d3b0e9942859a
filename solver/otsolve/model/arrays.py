"""The NumPy arrays that pass between modules, and how data come to own theirs."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from otsolve.runtime.errors import InputError

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """Make an array of one's own read-only, so that ``owned`` need not copy it."""
    for holder in _holders(array):
        holder.flags.writeable = False
    return array


def owned(values: ArrayLike, dtype: DTypeLike, field: str) -> NDArray[Any]:
    """The values in an array that nobody can change: a copy, unless they are in one already.

    >>> array = owned([1, 2], np.float64, "weights")
    >>> array.flags.writeable, owned(array, np.float64, "weights") is array
    (False, True)
    """
    if type(values) is np.ndarray and values.dtype == dtype:
        root = _holders(values)[-1]
        if root.flags.owndata and not root.flags.writeable and not values.flags.writeable:
            return values
    try:
        return frozen(np.array(values, dtype))
    except (TypeError, ValueError):
        raise InputError(f"{field} must be an array of numbers", field) from None


def _holders(array: NDArray[Any]) -> list[NDArray[Any]]:
    """An array, and those of which it is a view."""
    return [array, *_holders(array.base)] if isinstance(array.base, np.ndarray) else [array]
