"""Worker processes, seen from the server: started warm, held to limits, killed and replaced.

This is not a library's pool because a job must send pages as it goes, and be killed or lost alone.
For that each worker has a connection of its own, and shares no queue or lock with another.
"""

import asyncio
import multiprocessing
import pickle
import random
import socket
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

import psutil
from loky import cpu_count

from otsolve.runtime.errors import LimitError, ServerError
from otsolve_proto.status import UnavailableError
from otsolve_server.child import serve_jobs
from otsolve_server.frames import HEADER, READY, Job, Report, Update, framed
from otsolve_server.settings import MEGABYTE, Settings

_MOST_GROWTH_KEPT = 200 * MEGABYTE
"""A worker that has grown by more is replaced after its job, to give the memory back."""
_UPKEEP_SECONDS = 0.25


class Worker:
    """One process, and the connection to it."""

    def __init__(
        self, process: BaseProcess, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._child = process  # the worker ends itself if this is ever dropped
        self.process = psutil.Process(process.pid)
        self._reader, self._writer = reader, writer
        self._size_at_start = self.process.memory_info().rss
        self._seconds_before_job: float | None = None
        self.is_busy = False

    @property
    def is_alive(self) -> bool:
        """False once the process is known to have ended."""
        return not self._reader.at_eof() and not self._writer.is_closing()

    def begin(self, job: Job) -> None:
        """Hand over a job."""
        self.is_busy, self._seconds_before_job = True, None
        self._writer.write(framed(job))

    async def report(self) -> Report:
        """The next thing that the worker has to say."""
        try:
            [size] = HEADER.unpack(await self._reader.readexactly(HEADER.size))
            report: Report = pickle.loads(await self._reader.readexactly(size))
        except ConnectionError:  # a reset, unlike an end, means that the job was never read
            raise UnavailableError("a worker was lost as the call began (try again)") from None
        except asyncio.IncompleteReadError:
            raise ServerError("the server's worker for this call crashed or was killed") from None
        self.is_busy = isinstance(report, Update)
        return report

    def seconds(self) -> float:
        """Processor time spent on the job since this was first asked."""
        with suppress(psutil.Error):
            total = self.process.cpu_times().user
            if self._seconds_before_job is None:
                self._seconds_before_job = total
            return total - self._seconds_before_job
        return 0

    def growth(self) -> int:
        """Bytes of memory taken since the process was ready."""
        with suppress(psutil.Error):
            return self.process.memory_info().rss - self._size_at_start
        return 0

    def kill(self) -> None:
        """End the process at once, even inside a native solver."""
        with suppress(psutil.Error):
            self.process.kill()
        self._writer.transport.abort()


class Pool:
    """The workers: at least ``settings.workers``, one of them idle, and more on demand."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._starting = asyncio.Lock()
        self._context = _context()
        self._every_core: list[int] = []
        self._allowed_cores: list[int] = []
        if settings.workers < cpu_count() and hasattr(psutil.Process, "cpu_affinity"):  # not macOS
            self._every_core = psutil.Process().cpu_affinity()
            # At random, so that replicas on one machine do not all choose the same.
            self._allowed_cores = random.sample(self._every_core, settings.workers)

    def __len__(self) -> int:
        return len(self._all)

    async def take(self) -> Worker:
        """An idle worker, or else a new one."""
        while True:
            self._forget_the_dead()
            if self._idle:
                return self._idle.pop()
            await asyncio.shield(self._add())

    def release(self, worker: Worker) -> None:
        """Take a worker back, or kill it if its job is unfinished."""
        is_surplus = len(self._idle) > 2 * self._settings.workers
        if worker.is_busy or worker.growth() > _MOST_GROWTH_KEPT or is_surplus:
            self._discard(worker)
        else:
            self._idle.append(worker)

    def enforce_limits(self, worker: Worker) -> None:
        """Refuse to go on past the memory cap, and share ``settings.workers`` cores if need be."""
        if worker.growth() > (most := self._settings.memory_mb) * MEGABYTE:
            raise LimitError(
                f"the job is past the server's limit of {most:,} MB of memory "
                "(make it smaller, or start the server with a larger --memory-mb)"
            )
        if self._allowed_cores:
            crowded = len(self._all) - len(self._idle) > self._settings.workers
            with suppress(psutil.Error, OSError):
                worker.process.cpu_affinity(self._allowed_cores if crowded else self._every_core)

    async def replenish(self) -> None:
        """Replace the workers that have ended or been taken."""
        self._forget_the_dead()
        while len(self) < self._settings.workers or not self._idle:
            await asyncio.shield(self._add())

    async def keep_up(self) -> None:
        """Replenish for as long as the server runs."""
        while True:
            await asyncio.sleep(_UPKEEP_SECONDS)
            with suppress(UnavailableError):
                await self.replenish()

    async def aclose(self) -> None:
        """Kill every worker, including any that is on its way."""
        async with self._starting:
            for worker in list(self._all):
                self._discard(worker)

    async def _add(self) -> None:
        async with self._starting:
            ours, theirs = socket.socketpair()
            process = self._context.Process(target=serve_jobs, args=(theirs, self._settings))
            try:
                with theirs:
                    await asyncio.to_thread(process.start)
                reader, writer = await asyncio.open_connection(sock=ours)
                await reader.readexactly(len(READY))
                worker = Worker(process, reader, writer)
            except (OSError, EOFError, psutil.Error):
                raise UnavailableError("the server could not start a worker") from None
            self._all.add(worker)
            self._idle.append(worker)

    def _forget_the_dead(self) -> None:
        for worker in [worker for worker in self._idle if not worker.is_alive]:
            self._idle.remove(worker)
            self._discard(worker)

    def _discard(self, worker: Worker) -> None:
        worker.kill()
        self._all.discard(worker)


def _context() -> Any:
    """Workers are forked from a warm process, except where Python spawns: macOS and Windows."""
    if multiprocessing.get_start_method() == "spawn":
        return multiprocessing.get_context("spawn")
    multiprocessing.set_forkserver_preload(["otsolve_server.main", "otsolve_server.warm"])
    return multiprocessing.get_context("forkserver")
