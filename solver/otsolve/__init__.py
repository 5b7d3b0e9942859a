"""Grammar inference for Optimality Theory, Harmonic Grammar and MaxEnt.

>>> import otsolve
>>> print(otsolve.check(otsolve.ErcSet.parse("WLe", "eWL")).ranking)
C1 >> C2 >> C3

The public names are listed in ``__init__.pyi`` and load on first use, so that a quick question
does not wait for solvers that it never calls. Each then checks its arguments' types.
"""

import functools
import importlib
import pathlib
import re

from otsolve.runtime import arguments

_STUB = pathlib.Path(__file__).with_suffix(".pyi").read_text("utf-8")
_MODULES = {name: module for module, name in re.findall(r"from (\S+) import \W*(\w+)", _STUB)}
__all__ = sorted(_MODULES)


@functools.cache
def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'otsolve' has no attribute '{name}'")
    return arguments.public(getattr(importlib.import_module(_MODULES[name], __name__), name))


def __dir__() -> list[str]:
    return __all__
