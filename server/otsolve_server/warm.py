"""Imported once by the process that workers are forked from, so that each starts ready."""

import gc
from importlib import import_module

from otsolve_proto.operations import OPERATIONS

_LIBRARIES = (
    "networkx",
    "ortools.sat.python.cp_model",
    "pysat.solvers",
    "scipy.optimize",
    "scipy.sparse",
)


def _warm_up() -> None:
    for library in _LIBRARIES:
        import_module(library)
    for operation in OPERATIONS.values():
        _ = operation.arguments, operation.result
    gc.freeze()  # a collection would write to every shared page, and so copy it


_warm_up()
