"""Long jobs, stalled readers, cancellation and overload. No test here measures time."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from scipy.sparse import random_array

import otsolve
from benchmarks.server_process import serving
from otsolve import Constraints, DeadlineError, ErcSet, LimitError, Tableaux
from tests.serving import (
    FREE,
    PATIENCE,
    SMALL,
    busy_worker,
    endless_request,
    eventually,
    tangle,
    wait_until_gone,
)

SEATS, QUEUE = 8, 12


@pytest.fixture(scope="module")
def server():
    options = "--workers", 1, "--queue", QUEUE, "--memory-mb", 400, "--deadline", 1
    with serving(*options) as server:
        yield server


@pytest.fixture(autouse=True)
def quiet(server):
    """Each test starts once the calls of the last have ended."""
    with grpc.insecure_channel(server.address) as channel:
        health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    eventually(lambda: {w.status() for w in server.workers()} == {psutil.STATUS_SLEEPING})


def start_endless(stub, stack):
    call = stub.Repair.future(endless_request(), timeout=PATIENCE)
    stack.callback(call.cancel)
    return call


def test_cancelling_a_call_ends_its_worker_inside_a_native_solver(server, stub, client):
    with ExitStack() as stack:
        start_endless(stub, stack)
        worker = busy_worker(server)
    wait_until_gone(worker)
    assert client.check(SMALL).consistent


def test_an_expired_call_ends_its_worker(server, client):
    client.check(SMALL)
    before = set(server.workers())
    with pytest.raises(DeadlineError):
        client.within(1).repair(tangle(), effort=1e6)
    eventually(lambda: before - set(server.workers()))
    eventually(lambda: any(line.get("code") == "DEADLINE_EXCEEDED" for line in server.log()))


def test_a_call_with_no_deadline_gets_the_default(client):
    with pytest.raises(DeadlineError, match="default of 1 s"):
        client.within(None).repair(tangle(), effort=1e6)


def test_the_default_deadline_ends_a_stream_that_nobody_reads(server, client):
    seen = len(server.log())
    stream = client.within(None).rankings(FREE)
    eventually(lambda: any(line["method"] == "Rankings" for line in server.log()[seen:]))
    with pytest.raises(DeadlineError):
        sum(1 for _ in stream)
    assert not stream.complete


def test_small_calls_pass_more_long_jobs_than_there_are_workers_or_seats(server, stub, client):
    with ExitStack() as stack:
        calls = [start_endless(stub, stack) for _ in range(SEATS + 2)]
        eventually(lambda: len(server.workers()) >= SEATS)
        for _ in range(3):
            assert client.check(SMALL).consistent
        assert not any(call.done() for call in calls)
        assert len(server.workers()) <= SEATS + 4


def test_a_stalled_reader_stops_its_job_and_nobody_elses(server, client):
    def stalled():
        paused = [w for w in server.workers() if w.status() == psutil.STATUS_STOPPED]
        assert client.check(SMALL).consistent
        return paused and paused[0].cpu_percent(0.5) == 0 and paused[0]

    with client.rankings(FREE) as stream:
        worker = eventually(stalled)
        assert len({next(stream) for _ in range(1000)}) == 1000
    wait_until_gone(worker)


def test_a_stream_with_no_seat_waits_for_one_and_then_arrives_whole(server, client):
    wide = ErcSet.parse("e" * 6, constraints=[name * 100 for name in "abcdef"])
    with ThreadPoolExecutor() as threads, ExitStack() as stack:
        seated = [stack.enter_context(client.rankings(FREE)) for _ in range(SEATS)]
        client.check(SMALL)
        before = set(server.workers())
        waiting = threads.submit(lambda: list(client.rankings(wide)))
        eventually(lambda: before - set(server.workers()))
        assert client.check(SMALL).consistent
        assert not waiting.done()
        seated[0].close()
        assert waiting.result() == list(otsolve.rankings(wide))


def test_a_full_queue_refuses_while_health_checks_answer(stub, channel, client):
    with ExitStack() as stack:
        calls = [start_endless(stub, stack) for _ in range(1 + QUEUE + 1)]
        [refused] = eventually(lambda: [call for call in calls if call.done()])
        assert refused.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        with pytest.raises(LimitError, match="busy"):
            client.check(SMALL)
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING


def test_a_crash_fails_only_its_own_call(server, stub, client):
    with ExitStack() as stack:
        doomed = start_endless(stub, stack)
        worker = busy_worker(server)
        other = stack.enter_context(client.rankings(FREE, limit=5000))
        worker.kill()
        assert doomed.exception().code() == grpc.StatusCode.INTERNAL
        assert len(list(other)) == 5000


def test_idle_workers_that_die_are_replaced(server, client):
    old = server.workers()
    for worker in old:
        worker.kill()
    eventually(lambda: set(server.workers()) - set(old))
    assert client.check(SMALL).consistent


def test_a_job_past_the_memory_cap_fails_alone_even_in_a_batch(client):
    height, width = 20_000, 5_000  # 800 MB once it is made dense
    cells = random_array((height, width), density=0.004, format="csr", rng=0)
    names, outputs = Constraints(tuple(map(str, range(width)))), tuple(map(str, range(height)))
    tableaux = Tableaux(names, ("i",), [0, height], outputs, cells, [0] * height)
    hungry = partial(otsolve.contenders, tableaux)
    small = [partial(otsolve.check, SMALL)] * 4
    answers = client.batch([*small, hungry, *small])
    assert "400 MB of memory" in str(answers.pop(4))
    assert answers == [otsolve.check(SMALL)] * 8
