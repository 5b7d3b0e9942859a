import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from otsolve.runtime.limits import limited, limits
from otsolve.runtime.parallel import run_all, running_on


def test_quick_jobs_stay_in_this_process():
    assert set(run_all(lambda _: os.getpid(), range(50), "jobs")) == {os.getpid()}


def test_long_jobs_go_to_other_processes_in_order_and_under_the_same_limits():
    def slow(number):
        time.sleep(0.1)
        return number, limits().states, os.getpid()

    with running_on(2), limited(states=7):
        numbers, states, processes = zip(*run_all(slow, range(16), "jobs"), strict=True)
    assert (numbers, set(states)) == (tuple(range(16)), {7})
    assert processes[0] == os.getpid() != processes[-1]


def test_jobs_that_nobody_waits_for_are_cancelled():
    started = []

    def slow(number):
        started.append(number)
        time.sleep(0.3)

    with ThreadPoolExecutor(1) as pool, running_on(pool):
        answers = run_all(slow, range(20), "jobs")
        next(answers), next(answers)
        answers.close()
    assert len(started) < 10


WATCHER = """
import os, sys, time
from otsolve.runtime.parallel import exit_with
parent = int(sys.argv[1])
os.getppid = lambda: parent  # as on Windows, whatever becomes of it
exit_with(parent)
time.sleep(0.3)
print("alive", flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize("reaped", [False, True])
def test_a_worker_ends_with_its_parent(reaped):
    with psutil.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        command = [sys.executable, "-c", WATCHER, str(parent.pid)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
            assert worker.stdout.readline() == "alive\n"
            parent.kill()
            if reaped:
                parent.wait()
            assert worker.wait(30) == 1
