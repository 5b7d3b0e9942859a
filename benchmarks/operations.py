"""Every operation through the library, gRPC and the command line. A wrong answer stops the run."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.server_process import serving
from benchmarks.timing import OTSOLVE, best, heading, row, run, run_quietly, seconds
from benchmarks.workloads import Job, jobs
from otsolve import Stream, Tableaux
from otsolve.render.json import to_json
from otsolve_client import Client


def time_operations(scales: list[int], seed: int, only: str) -> None:
    """Print a table for each scale, of the operations whose names match ``only``."""
    with serving() as server, Client(server.address) as client:
        for scale in scales:
            heading("Operation", "Size", "Library", "gRPC", "CLI", "CLI memory")
            with TemporaryDirectory() as folder:
                for group in jobs(scale, seed, Path(folder)):
                    for job in group():
                        if re.search(only, job.operation.__name__):
                            _time(job, client)


def _time(job: Job, client: Client) -> None:
    name = job.operation.__name__
    local, remote = (partial(_answer, way, job) for way in (job.operation, getattr(client, name)))
    answer = local(*job.arguments)
    expected = _plain(answer)
    assert job.right(answer), f"{name} is wrong"
    assert _same(_plain(remote(*job.arguments)), expected), f"{name} differs over gRPC"
    times = [seconds(best(way, *job.arguments)) for way in (local, remote)]
    if not job.command:
        row(f"`{name}`", job.size, *times, "", "")
        return
    command = [OTSOLVE, *job.command, "--json"]
    printed, peak = run(command)
    found = json.loads(printed)
    found = found.get("rankings", found.get("languages")) if isinstance(answer, list) else found
    assert _same(found, expected), f"{name} differs on the command line"
    row(f"`{name}`", job.size, *times, seconds(best(run_quietly, command)), f"{peak} MB")


def _answer(operation: Callable[..., Any], job: Job, *arguments: Any) -> Any:
    answer = operation(*arguments, **job.options)
    return list(answer) if isinstance(answer, Stream) else answer


def _plain(answer: Any) -> Any:
    sparse = isinstance(answer, Tableaux) and hasattr(answer.violations, "nnz")
    return (
        [answer.outputs, answer.violations.data.tolist()] if sparse else json.loads(to_json(answer))
    )


def _same(one: Any, other: Any) -> bool:
    """Equal, but for rounding: the number of BLAS threads changes the order of sums."""
    if isinstance(one, float):
        return abs(one - other) <= 1e-5 * max(1, abs(one))
    if isinstance(one, dict):
        return one.keys() == other.keys() and _same([*one.values()], [*other.values()])
    return one == other or (
        isinstance(one, list) and len(one) == len(other) and all(map(_same, one, other))
    )
