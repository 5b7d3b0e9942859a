"""Taking times, and printing them as Markdown tables."""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from otsolve import Tableaux

OTSOLVE = Path(sys.executable).with_name("otsolve")
_PATIENCE = 0.5
"""Seconds for which a job is repeated."""


def best(job: Callable[..., Any], *arguments: Any) -> float:
    """The least time of several calls. Each gets new tableaux, with nothing cached on them."""
    times: list[float] = []
    gc.collect()
    while sum(times) < _PATIENCE and len(times) < 1000:
        fresh = [replace(given) if isinstance(given, Tableaux) else given for given in arguments]
        began = perf_counter()
        job(*fresh)
        times.append(perf_counter() - began)
    return min(times)


def run(command: Sequence[object]) -> tuple[str, int]:
    """What a command prints, and its peak memory in megabytes."""
    # A process inherits the peak of the one that starts it, so a small one stands in between.
    relay = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    relayed = [sys.executable, "-S", "-c", relay, *map(str, command)]
    printed, _, peak = subprocess.check_output(relayed, text=True).rstrip().rpartition("\n")
    return printed, int(peak) >> (20 if sys.platform == "darwin" else 10)


def run_quietly(command: Sequence[object]) -> None:
    """Run a command for its time alone."""
    with Path(os.devnull).open("w") as nowhere:
        subprocess.run(list(map(str, command)), stdout=nowhere, stderr=nowhere, check=False)


def seconds(time: float) -> str:
    """A time in the unit that suits it."""
    return f"{time:.3g} s" if time >= 0.9995 else f"{time * 1000:.3g} ms"


def heading(*names: str) -> None:
    """Start a table."""
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    """Add to the table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
