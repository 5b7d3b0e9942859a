"""How RPCs are named. This loads no stub, so it serves the program that writes them too."""

import re

RUN, BATCH = "Run", "Batch"
"""The two RPCs that carry calls of the others."""


def snake_case(rpc: str) -> str:
    """The name of an RPC's function.

    >>> snake_case("FitMaxent")
    'fit_maxent'
    """
    return re.sub("(?<=.)(?=[A-Z])", "_", rpc).lower()
