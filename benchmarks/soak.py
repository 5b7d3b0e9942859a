"""Many clients, mixed calls and ill treatment, on loopback: ``python -m benchmarks.soak``.

Clients make calls whose answers are known, abandon streams, let deadlines expire and send malformed
requests, while workers are killed at random. The run fails on a wrong answer, a hang, more lost
calls than killed workers, a leftover process, or memory that keeps growing.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from statistics import median
from typing import Any

import click
import grpc
import psutil

import otsolve
from benchmarks.server_process import Server, is_running, serving
from benchmarks.service import small_problem
from otsolve import DeadlineError, ErcSet, InputError, ServerError
from otsolve_client import Client
from otsolve_proto.v1 import model_pb2 as pb
from otsolve_proto.v1.ranking_pb2 import CheckRequest

_HANG = 120
"""Seconds after which a call has hung."""
_GROWTH_MB = 30
_FREE = ErcSet.parse("e" * 200)
_MALFORMED = (
    b"\xff\xff\xff",
    CheckRequest(erc_set=pb.ErcSet(ercs=["WL", "W?"])).SerializeToString(),
    CheckRequest(
        tableaux=pb.Tableaux(packed=pb.PackedTableaux(starts=[0, 2**30]))
    ).SerializeToString(),
)


class Known:
    """Calls, and the library's answers to them."""

    def __init__(self) -> None:
        problems = [small_problem(Random(seed)) for seed in range(40)]
        operations = otsolve.check, otsolve.count, otsolve.rank, otsolve.basis, otsolve.sample
        self.calls: list[partial[Any]] = [
            partial(operation, data) for data in problems for operation in operations
        ]
        self.answers = [call() for call in self.calls]
        self.lists = [(data, list(otsolve.rankings(data, limit=100))) for data in problems]
        self.endless = list(otsolve.rankings(_FREE, limit=3))


class Caller:
    """One client. Each of its deeds returns whether the server did right."""

    def __init__(self, known: Known, client: Client, channel: grpc.Channel, seed: int) -> None:
        self._known, self._client, self._random = known, client, Random(seed)
        self._raw_check: Any = channel.unary_unary("/otsolve.v1.Otsolve/Check")

    def act(self) -> str:
        """Do something at random, and say how it went."""
        deeds = self._call, self._list, self._batch, self._malformed, self._abandon, self._expire
        [deed] = self._random.choices(deeds, (76, 8, 3, 10, 2, 1))
        try:
            return deed.__name__[1:] if deed() else "WRONG"
        except ServerError:
            return "lost"
        except DeadlineError:
            return "HUNG"

    def _call(self) -> bool:
        n = self._random.randrange(len(self._known.calls))
        call = self._known.calls[n]
        return bool(getattr(self._client, call.func.__name__)(*call.args) == self._known.answers[n])

    def _list(self) -> bool:
        data, rankings = self._random.choice(self._known.lists)
        return list(self._client.rankings(data, limit=100)) == rankings

    def _batch(self) -> bool:
        chosen = self._random.sample(range(len(self._known.calls)), 20)
        bad: partial[Any] = partial(otsolve.sample, _FREE, n=-1)
        *answers, refusal = self._client.batch([*(self._known.calls[n] for n in chosen), bad])
        for answer in [*answers, refusal]:
            if isinstance(answer, ServerError):
                raise answer
        expected = [self._known.answers[n] for n in chosen]
        return isinstance(refusal, InputError) and answers == expected

    def _malformed(self) -> bool:
        call = self._raw_check.future(self._random.choice(_MALFORMED), timeout=_HANG)
        if call.code() in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNAVAILABLE):
            raise ServerError(call.details())
        return call.code() is grpc.StatusCode.INVALID_ARGUMENT

    def _abandon(self) -> bool:
        with self._client.rankings(_FREE) as stream:
            return list(islice(stream, 3)) == self._known.endless

    def _expire(self) -> bool:
        with suppress(DeadlineError):
            self._client.within(0.1).sample(_FREE, n=1_000_000)
            return False
        return True


def run_client(known: Known, address: str, calls: int, seed: int) -> Counter[str]:
    """How the calls of one client went."""
    with Client(address, timeout=_HANG) as client, grpc.insecure_channel(address) as channel:
        caller = Caller(known, client, channel, seed)
        return Counter(caller.act() for _ in range(calls))


def weigh(server: Server) -> tuple[float, float]:
    """Megabytes in the server's own process, and in its median worker."""
    sizes = []
    for worker in server.workers():
        with suppress(psutil.NoSuchProcess):
            sizes.append(worker.memory_info().rss)
    return server.process.memory_info().rss / 1e6, median(sizes or [0]) / 1e6


@click.command()
@click.option("--clients", default=32, show_default=True)
@click.option("--calls", default=20_000, show_default=True, help="In all.")
@click.option("--workers", default=2, show_default=True)
def main(clients: int, calls: int, workers: int) -> None:
    """Soak a server, and fail if it misbehaves."""
    known, random, kills, weights = Known(), Random(0), 0, []
    with serving("--workers", workers) as server, ThreadPoolExecutor(clients) as threads:
        run = partial(run_client, known, server.address, -(-calls // clients))
        runs = [threads.submit(run, seed) for seed in range(clients)]
        family = set(server.family())
        while wait(runs, timeout=0.5).not_done:
            family.update(server.family())
            weights.append(weigh(server))
            with suppress(psutil.NoSuchProcess, IndexError):
                random.choice(server.workers()).kill()
                kills += 1
        tally = sum((run.result() for run in runs), Counter[str]())
        family.update(server.family())
        logged = Counter(line.get("code") for line in server.log())
    time.sleep(2)

    # The first quarter is warming up.
    quarter = max(len(weights) // 4, 1)
    early, late = (
        [median(column) for column in zip(*part, strict=True)]
        for part in (weights[quarter : 2 * quarter], weights[-quarter:])
    )
    leftover = sum(map(is_running, family))
    print(", ".join(f"{kind} {times:,}" for kind, times in tally.most_common()))
    print("logged:", ", ".join(f"{code} {times:,}" for code, times in logged.items() if code))
    print(f"{kills} workers killed, {leftover} processes left over")
    for name, before, after in zip(["server", "median worker"], early, late, strict=True):
        print(f"{name}: {before:.0f} MB in the second quarter, {after:.0f} MB in the last")
    faults = {
        "wrong answers": tally["WRONG"],
        "hung calls": tally["HUNG"],
        "calls lost with no kill to blame": tally["lost"] > kills,
        "leftover processes": leftover,
        "growing memory": any(b - a > _GROWTH_MB for a, b in zip(early, late, strict=True)),
    }
    sys.exit(", ".join(fault for fault, found in faults.items() if found) or None)


if __name__ == "__main__":
    main()
