"""Ctrl-C and --timeout stop the command line, even inside a native solver that never ends."""

import json
import signal
from subprocess import PIPE

import psutil
import pytest

import otsolve
from tests.running import SCRIPTS, otsolve_process
from tests.serving import PATIENCE, busy_worker, eventually, tangle, wait_until_gone


@pytest.fixture(params=["here", "on a server"])
def where(request, server):
    return [] if request.param == "here" else ["--server", server.address]


@pytest.fixture
def endless(tmp_path):
    path = tmp_path / "tangle.txt"
    otsolve.write(tangle(), path)
    return ["repair", path, "--effort", "1e6"]


def test_ctrl_c(server, where, endless):
    with psutil.Popen([SCRIPTS / "otsolve", *endless, *where], stderr=PIPE, text=True) as process:
        try:
            solver = busy_worker(server) if where else process
            eventually(lambda: where or process.cpu_times().user > 2)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=PATIENCE)[1] == "otsolve: interrupted\n"
            assert process.returncode == 130
        finally:
            if process.poll() is None:
                process.kill()
    wait_until_gone(solver)


def test_timeout(where, endless):
    done = otsolve_process(*endless, *where, "--timeout", 1.5)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 1)


def test_a_list_that_is_cut_short_says_so(where):
    done = otsolve_process("rankings", "--erc", "e" * 12, *where, "--json", "--timeout", 2)
    assert done.returncode == 3
    if done.stdout:  # on a busy machine, the time may be up before the first page
        assert json.loads(done.stdout)["complete"] is False
