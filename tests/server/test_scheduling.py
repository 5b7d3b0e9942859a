"""Long jobs, stalled readers, cancellation and overload. No test here measures time."""

import asyncio
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import islice

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from loky import cpu_count
from scipy.sparse import random_array

import otsolve
from benchmarks.server_process import serving
from otsolve import Constraints, DeadlineError, ErcSet, LimitError, Tableaux
from otsolve_client import Client
from otsolve_proto.codec import encode
from otsolve_proto.v1 import model_pb2, ranking_pb2, service_pb2
from otsolve_proto.v1.service_pb2_grpc import OtsolveStub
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

LONG_LANE, QUEUE = 8, 12
WIDE = ErcSet.parse("e" * 12, constraints=[name * 1000 for name in "abcdefghijkl"])
"""Its rankings are so large that a few fill the buffers between a worker and its caller."""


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


def wait_until_idle(server):
    """Wait until no worker has computed, come or gone for longer than it takes to find a stall."""

    def is_idle():
        before = {worker: worker.cpu_times().user for worker in server.workers()}
        time.sleep(1.5)
        return before == {worker: worker.cpu_times().user for worker in server.workers()}

    eventually(is_idle)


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


def test_small_calls_pass_more_long_jobs_than_there_are_workers_or_than_may_run(
    server, stub, client
):
    with ExitStack() as stack:
        calls = [start_endless(stub, stack) for _ in range(LONG_LANE + 2)]
        eventually(lambda: len(server.workers()) >= LONG_LANE)
        for _ in range(3):
            assert client.check(SMALL).consistent
        assert not any(call.done() for call in calls)
        assert len(server.workers()) <= LONG_LANE + 5


@pytest.mark.skipif(cpu_count() < 2 or psutil.MACOS, reason="needs cores that can be withheld")
def test_long_jobs_share_as_many_cores_as_there_are_workers(server, stub):
    def cores():
        return [w.cpu_affinity() for w in server.workers() if w.status() == psutil.STATUS_RUNNING]

    with ExitStack() as stack:
        start_endless(stub, stack)
        assert busy_worker(server).cpu_affinity() == server.process.cpu_affinity()
        start_endless(stub, stack)
        eventually(lambda: any(cores() == [[core]] * 2 for core in server.process.cpu_affinity()))


def test_a_long_job_waits_for_room_and_then_gets_its_answer(server, stub, client):
    with ExitStack() as stack:
        endless = [start_endless(stub, stack) for _ in range(LONG_LANE)]
        eventually(lambda: sum(w.cpu_times().user > 0.5 for w in server.workers()) >= LONG_LANE)
        before = set(server.workers())
        waiting = stub.Repair.future(endless_request(effort=0.5), timeout=PATIENCE)
        eventually(lambda: before - set(server.workers()))
        assert not waiting.done()
        for call in endless:
            call.cancel()
        assert waiting.exception() is None


def test_a_stream_that_nobody_reads_computes_nothing(server, client):
    with client.rankings(WIDE) as stream:
        wait_until_idle(server)
        before = set(server.workers())
        assert len(set(islice(stream, 3000))) == 3000
        assert before <= set(server.workers())  # it went on where it had stopped
    eventually(lambda: before - set(server.workers()))


def test_stalled_streams_hold_up_nobody_and_are_whole_when_they_are_read():
    request = ranking_pb2.RankingsRequest(erc_set=encode(model_pb2.ErcSet, WIDE), limit=1500)
    wrapped = service_pb2.RunRequest(call={"rankings": request})
    with (
        serving("--workers", 1, "--queue", QUEUE) as server,
        grpc.insecure_channel(server.address) as channel,
        Client(server.address, timeout=PATIENCE) as client,
    ):
        stub = OtsolveStub(channel)
        plain = [stub.Rankings(request) for _ in range(QUEUE)]
        wait_until_idle(server)
        runs = [stub.Run(wrapped) for _ in range(QUEUE)]  # in all, more than the queue holds
        wait_until_idle(server)
        assert [line["event"] for line in server.log()] == ["started"]
        assert len(server.workers()) <= LONG_LANE + 3

        assert stub.Repair.future(endless_request(effort=0.5), PATIENCE).exception() is None
        assert sum(1 for _ in client.rankings(FREE, limit=5000)) == 5000

        # Fewer than LONG_LANE kept their workers, so some of each kind are run again.
        expected = [encode(model_pb2.Ranking, r) for r in otsolve.rankings(WIDE, limit=1500)]
        for stream in plain[:LONG_LANE]:
            assert [item for page in stream for item in page.items] == expected
        for stream in runs[:LONG_LANE]:
            assert [item for page in stream for item in page.answer.rankings.items] == expected


def test_a_burst_gets_answers_or_refusals():
    request = ranking_pb2.CheckRequest(erc_set={"ercs": ["WLe", "eWL"]})

    async def burst(address):
        async with grpc.aio.insecure_channel(address) as channel:
            stub = OtsolveStub(channel)
            calls = [stub.Check(request, timeout=PATIENCE) for _ in range(8000)]
            await asyncio.sleep(0)
            return Counter([(await call.code()).name for call in calls])

    with serving("--workers", 1) as server:
        codes = asyncio.run(burst(server.address))
    assert codes["OK"] > 1000
    assert codes["OK"] + codes["RESOURCE_EXHAUSTED"] == 8000, codes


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
