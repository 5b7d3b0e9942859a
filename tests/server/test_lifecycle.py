"""Starting, stopping, dying, and replicas."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import otsolve
from benchmarks.server_process import SCRIPT, serving
from otsolve_client import Client
from otsolve_proto.v1.service_pb2_grpc import OtsolveStub
from tests.serving import (
    FREE,
    PATIENCE,
    SMALL,
    endless_request,
    eventually,
    wait_until_gone,
)

CHOICE = otsolve.ErcSet.parse("WWLee")


def refusal(*options):
    done = subprocess.run([SCRIPT, *options], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def test_a_port_that_another_server_has_is_an_error(server):
    assert "the port is in use" in refusal("--listen", server.address)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--listen", "50051"], "HOST:PORT"),
        (["--listen", "127.0.0.1:0", "--max", "state=5"], 'did you mean "states"'),
    ],
)
def test_a_bad_option_gets_one_line(options, cause):
    assert cause in refusal(*options)


def test_sigterm_lets_a_call_finish_and_leaves_nothing_behind():
    with serving("--workers", 1, "--drain", PATIENCE) as server, Client(server.address) as client:
        stream = client.rankings(FREE, limit=60_000)
        family = server.family()
        for process in server.process, *server.workers():
            process.send_signal(signal.SIGTERM)
        eventually(lambda: {"event": "draining", "calls": 1}.items() <= server.log()[-1].items())
        assert sum(1 for _ in stream) == 60_000
        assert server.process.wait(PATIENCE) == 0
        wait_until_gone(*family)


def test_workers_die_with_the_server_even_inside_a_native_solver():
    with serving("--workers", 1) as server, grpc.insecure_channel(server.address) as channel:
        calls = [OtsolveStub(channel).Repair.future(endless_request()) for _ in range(2)]
        eventually(lambda: sum(w.cpu_times().user > 0.3 for w in server.workers()) == 2)
        family = server.family()
        server.process.kill()
        wait_until_gone(*family)
        assert {call.code() for call in calls} == {grpc.StatusCode.UNAVAILABLE}


def test_workers_that_are_spawned_as_on_macos_and_windows_answer_and_are_cancelled():
    spawning = "import multiprocessing as m, otsolve_server.main as s; m.set_start_method('spawn')"
    with (
        serving("--workers", 1, program=[sys.executable, "-c", f"{spawning}; s.main()"]) as server,
        Client(server.address) as client,
        grpc.insecure_channel(server.address) as channel,
    ):
        [worker] = server.workers()
        assert worker.ppid() == server.process.pid
        ready = worker.cpu_times().user
        call = OtsolveStub(channel).Repair.future(endless_request())
        eventually(lambda: worker.cpu_times().user > ready + 0.4)
        assert client.check(SMALL).consistent
        call.cancel()
        wait_until_gone(worker)


def test_two_replicas_share_the_calls_and_one_may_die_mid_run(server):
    def calls_to(replica):
        return sum(line.get("method") == "Sample" for line in replica.log())

    def sample(seed):
        return client.sample(CHOICE, seed=seed) == otsolve.sample(CHOICE, seed=seed)

    with serving("--workers", 1) as other, Client(f"{server.address},{other.address}") as client:
        before = calls_to(server)
        eventually(lambda: sample(0) and calls_to(other) and calls_to(server) > before)
        with ThreadPoolExecutor(4) as threads:
            answers = threads.map(sample, range(200))
            assert all(next(answers) for _ in range(20))
            other.process.kill()
            assert all(answers)
