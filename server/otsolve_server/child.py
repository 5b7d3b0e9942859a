"""The life of a worker process, seen from inside."""

import os
import pickle
import signal
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from multiprocessing import parent_process

from otsolve.runtime.limits import limited
from otsolve.runtime.parallel import running_on
from otsolve_server.frames import HEADER, READY, Report, framed
from otsolve_server.settings import Settings
from otsolve_server.solving import Solver


def serve_jobs(connection: socket.socket, settings: Settings) -> None:
    """Answer one job after another until the server hangs up."""
    _die_with_server()
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)  # sent to the whole group, they mean "drain"
    import_module("otsolve_server.warm")
    sending = threading.Lock()

    def send(report: Report) -> None:
        with sending:
            connection.sendall(framed(report))

    solver = Solver(settings, send)
    connection.setblocking(True)
    jobs = connection.makefile("rb")
    with suppress(ConnectionError), limited(**asdict(settings.limits)), running_on(1):
        connection.sendall(READY)
        while header := jobs.read(HEADER.size):
            send(solver.solve(pickle.loads(jobs.read(*HEADER.unpack(header)))))


def _die_with_server() -> None:
    server = parent_process()
    assert server
    if sys.platform == "linux":
        import fcntl

        # The kernel sends SIGKILL when the server's end of this pipe closes. Unlike a thread,
        # that works even in a solver that holds the GIL.
        fcntl.fcntl(server.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(server.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(server.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    else:

        def watch() -> None:
            server.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
