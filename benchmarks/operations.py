"""Every operation through the library, gRPC and the command line. A wrong answer stops the run."""

import json
import re
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.server_process import serving
from benchmarks.timing import OTSOLVE, heading, row, run, seconds, timed
from benchmarks.workloads import Job, jobs
from otsolve import Stream, Tableaux
from otsolve.render.json import to_json
from otsolve_client import Client


def time_operations(scales: list[int], seed: int, only: str, corpus: Path | None) -> None:
    """Print a table for each scale, of the operations whose names match ``only``."""
    with serving() as server, Client(server.address) as client:
        for scale in scales:
            heading("Operation", "Size", "Library", "gRPC", "CLI", "CLI memory")
            with TemporaryDirectory() as folder:
                for group in jobs(scale, seed, Path(folder), corpus):
                    for job in group():
                        if re.search(only, job.operation.__name__):
                            _time(job, client)


def _time(job: Job, client: Client) -> None:
    name = job.operation.__name__
    (answer, local), (sent, remote) = (
        timed(partial(_answer, way, job), *job.arguments)
        for way in (job.operation, getattr(client, name))
    )
    expected, by_command = _plain(answer), ["", ""]
    assert job.right(answer), f"{name} is wrong"
    assert _same(_plain(sent), expected), f"{name} differs over gRPC"
    if job.command:
        printed, time, peak = run([OTSOLVE, *job.command, "--json"])
        found = json.loads(printed)
        if isinstance(answer, list):
            found = found.get("rankings", found.get("languages"))
        assert _same(found, expected), f"{name} differs on the command line"
        by_command = [seconds(time), f"{peak} MB"]
    row(f"`{name}`", job.size, seconds(local), seconds(remote), *by_command)


def _answer(operation: Callable[..., Any], job: Job, *arguments: Any) -> Any:
    """The whole answer, with the parts that are otherwise built only when they are read."""
    answer = operation(*arguments, **job.options)
    if isinstance(answer, Stream):
        return list(answer)
    for field in fields(answer):
        getattr(answer, field.name)
    return answer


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
