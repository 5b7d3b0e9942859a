"""What the service costs, as three ratios measured in one run: ``python -m benchmarks.service``."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from statistics import median
from timeit import timeit
from typing import Any

import click
import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

import otsolve
from benchmarks.server_process import serving
from otsolve_client import Client

_CALLERS = 4


def small_problem(random: Random) -> otsolve.ErcSet:
    """Six ERCs over eight constraints. Some such sets are consistent and some are not."""
    return otsolve.ErcSet.parse(*("".join(random.choices("WLe", (3, 1, 3), k=8)) for _ in range(6)))


def ratio(first: Callable[[], object], second: Callable[[], object], rounds: int) -> float:
    """The median time of one over that of the other. They alternate, so that any load hits both."""
    first(), second()
    times = [(timeit(first, number=1), timeit(second, number=1)) for _ in range(rounds)]
    mine, theirs = map(median, zip(*times, strict=True))
    print(f"  {mine * 1000:.2f} ms against {theirs * 1000:.2f} ms")
    return float(mine / theirs)


def check_over_health(address: str, rounds: int) -> float:
    """A small check through ``Client``, against a health check through a bare stub."""
    problem, request = small_problem(Random(0)), health_pb2.HealthCheckRequest()
    with Client(address) as client, grpc.insecure_channel(address) as channel:
        health: Any = health_pb2_grpc.HealthStub(channel)
        return ratio(lambda: client.check(problem), lambda: health.Check(request), rounds)


def batch_over_local(client: Client, size: int) -> float:
    """A batch of small checks, against a loop in this process."""
    random = Random(0)
    calls = [partial(otsolve.check, small_problem(random)) for _ in range(size)]
    if client.batch(calls) != [call() for call in calls]:
        sys.exit("the batch has a wrong answer")
    return ratio(lambda: client.batch(calls), lambda: [call() for call in calls], 3)


def one_worker_over_two(one: Client, two: Client, calls: int) -> float:
    """Heavy calls from four callers at once. Each is a repair that runs out of its effort."""
    random = Random(0)
    pairs = [random.sample(range(30), 2) for _ in range(300)]
    marks = ("".join({w: "W", l: "L"}.get(c, "e") for c in range(30)) for w, l in pairs)
    tangle = otsolve.ErcSet.parse(*marks)

    def load(client: Client) -> None:
        with ThreadPoolExecutor(_CALLERS) as threads:
            list(threads.map(partial(client.repair, effort=0.2), [tangle] * calls))

    return ratio(partial(load, one), partial(load, two), 3)


@click.command()
@click.option("--checks", default=2000, show_default=True, help="Small checks to time.")
@click.option("--batch", default=10_000, show_default=True, help="Calls in the batch.")
@click.option("--heavy", default=12, show_default=True, help="Heavy calls in a round.")
def main(checks: int, batch: int, heavy: int) -> None:
    """Measure the ratios, and fail if any misses its target."""
    with (
        serving("--workers", 1) as one,
        serving("--workers", 2) as two,
        Client(one.address) as of_one,
        Client(two.address) as of_two,
    ):
        latency = check_over_health(two.address, checks)
        print(f"small check / health check: {latency:.2f} (at most 6)")
        overhead = batch_over_local(of_two, batch)
        print(f"batch of {batch:,} on two workers / in process: {overhead:.2f} (at most 1.5)")
        scaling = one_worker_over_two(of_one, of_two, heavy)
        print(f"throughput of two workers / one: {scaling:.2f} (at least 1.7)")
    sys.exit(not (latency <= 6 and overhead <= 1.5 and scaling >= 1.7))


if __name__ == "__main__":
    main()
