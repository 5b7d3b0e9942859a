"""A real ``otsolve-server`` on loopback, for the benchmarks and the tests."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

SCRIPT = Path(sys.executable).with_name("otsolve-server")


@dataclass
class Server:
    """A running server."""

    process: psutil.Popen
    address: str
    log_file: Path

    def log(self) -> list[dict[str, Any]]:
        """The lines logged so far."""
        return [json.loads(line) for line in self.log_file.read_text().split("\n")[:-1]]

    def family(self) -> list[psutil.Process]:
        """Every process that the server has started."""
        return self.process.children(recursive=True)

    def workers(self) -> list[psutil.Process]:
        """The workers: the children of the process that forks them, or those spawned afresh."""
        found = []
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                is_forked = process.ppid() != self.process.pid
                if is_forked or "--multiprocessing-fork" in process.cmdline():
                    found.append(process)
        return list(filter(is_running, found))


def is_running(process: psutil.Process) -> bool:
    """Whether a process has yet to end, whether or not anyone has collected its status."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def serving(
    *options: object, listen: str = "127.0.0.1:0", program: Sequence[object] = (SCRIPT,)
) -> Iterator[Server]:
    """Run a server with these options for the length of a block."""
    command = [str(part) for part in (*program, "--listen", listen, "--drain", 0, *options)]
    with TemporaryDirectory() as folder:
        log_file = Path(folder, "log")
        with log_file.open("w") as log:
            process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        with process:
            try:
                if not (greeting := process.stdout.readline()):
                    raise RuntimeError(f"the server did not start: {log_file.read_text()}")
                yield Server(process, greeting.split()[-1], log_file)
            finally:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
