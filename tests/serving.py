"""Real servers on loopback, and jobs that keep them busy."""

import random
import time
from contextlib import ExitStack, suppress
from functools import cache

import grpc
import psutil
import pytest

from benchmarks.server_process import is_running, serving
from otsolve import ErcSet
from otsolve_client import Client
from otsolve_proto.codec import encode
from otsolve_proto.v1 import model_pb2, ranking_pb2
from otsolve_proto.v1.service_pb2_grpc import OtsolveStub

PATIENCE = 90
"""Seconds after which something that should have happened at once is taken to hang."""

SMALL = ErcSet.parse("WLe", "eWL")
FREE = ErcSet.parse("e" * 40)
"""Its rankings never run out."""


@cache
def tangle():
    """ERCs whose least repair keeps a solver busy, in native code, for longer than any test."""
    draw = random.Random(1)
    pairs = (draw.sample(range(60), 2) for _ in range(1500))
    marks = ("".join({w: "W", l: "L"}.get(c, "e") for c in range(60)) for w, l in pairs)
    return ErcSet.parse(*marks)


def endless_request(effort=1e6):
    return ranking_pb2.RepairRequest(erc_set=encode(model_pb2.ErcSet, tangle()), effort=effort)


def eventually(condition):
    """Wait for ``condition()`` to give something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(psutil.NoSuchProcess):  # a worker may end between being listed and asked
            if found := condition():
                return found
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def busy_worker(server):
    """The worker that has been computing from now on, once it is past all setting up."""
    before = eventually(lambda: {worker: worker.cpu_times().user for worker in server.workers()})

    def busy():
        return [w for w in server.workers() if w.cpu_times().user > before.get(w, 0) + 0.4]

    return eventually(busy)[0]


def wait_until_gone(*processes):
    eventually(lambda: not any(map(is_running, processes)))


@cache
def _shared(config):
    stack = ExitStack()
    config.add_cleanup(stack.close)
    return stack.enter_context(serving("--workers", 2))


@pytest.fixture(scope="session")
def server(pytestconfig):
    """One server with the default limits, whichever folders' tests ask for it."""
    return _shared(pytestconfig)


@pytest.fixture
def client(server):
    with Client(server.address, timeout=PATIENCE) as client:
        yield client


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.address) as channel:
        yield channel


@pytest.fixture
def stub(channel):
    return OtsolveStub(channel)
