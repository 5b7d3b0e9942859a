"""Grammar inference for Optimality Theory, Harmonic Grammar and MaxEnt.

>>> import otsolve
>>> print(otsolve.check(otsolve.ErcSet.parse("WLe", "eWL")).ranking)
C1 >> C2 >> C3

The public names are listed in ``__init__.pyi`` and load on first use, so that a quick question
does not wait for solvers that it never calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
