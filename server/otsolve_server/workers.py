"""Worker processes, seen from the server: started warm, paused, weighed, killed and replaced."""

import asyncio
import multiprocessing
import pickle
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from otsolve.runtime.errors import LimitError, ServerError
from otsolve_proto.status import UnavailableError
from otsolve_server.child import serve_jobs
from otsolve_server.frames import HEADER, Job, Report, framed
from otsolve_server.settings import MEGABYTE, Settings

_WEIGHING_INTERVAL = 0.02
_BLOATED = 200 * MEGABYTE
"""Growth past which a worker is replaced after its job, to give the memory back."""
_UPKEEP_INTERVAL = 0.25


class Worker:
    """One process, and the connection to it."""

    def __init__(
        self, process: BaseProcess, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._child = process  # the worker ends itself if this is ever dropped
        self._process = psutil.Process(process.pid)
        self._reader, self._writer = reader, writer
        self._size_at_start = self._process.memory_info().rss
        self._growth, self._weighed_at = 0, 0.0
        self._paused = False

    @property
    def is_alive(self) -> bool:
        """False once the process is known to have ended."""
        return not self._reader.at_eof() and not self._writer.is_closing()

    def begin(self, job: Job) -> None:
        """Hand over a job."""
        self._writer.write(framed(job))

    async def report(self, patience: float) -> Report | None:
        """The next thing that the worker has to say, or None if it is silent for so long."""
        try:
            async with asyncio.timeout(patience):
                header = await self._reader.readexactly(HEADER.size)
            report: Report = pickle.loads(await self._reader.readexactly(*HEADER.unpack(header)))
        except TimeoutError:
            return None
        except ConnectionError:  # a reset, unlike an end, means that the job was never read
            raise UnavailableError("a worker was lost as the call began (try again)") from None
        except asyncio.IncompleteReadError:
            raise ServerError("the server's worker for this call crashed or was killed") from None
        return report

    def growth(self) -> int:
        """Bytes of memory taken since the start, as of a moment ago."""
        if time.monotonic() - self._weighed_at > _WEIGHING_INTERVAL:
            self._weighed_at = time.monotonic()
            with suppress(psutil.NoSuchProcess):
                self._growth = self._process.memory_info().rss - self._size_at_start
        return self._growth

    def pause(self) -> None:
        """Stop the process where it stands, even inside a native solver."""
        self._paused = True
        with suppress(psutil.NoSuchProcess):
            self._process.suspend()

    def resume(self) -> None:
        """Let the process go on."""
        if self._paused:
            self._paused = False
            with suppress(psutil.NoSuchProcess):
                self._process.resume()

    def kill(self) -> None:
        """End the process at once."""
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._writer.transport.abort()


class Workers:
    """The supply of workers. At least ``settings.workers`` exist, and more are forked on demand."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._starting = asyncio.Lock()
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        self._context.set_forkserver_preload(["otsolve_server.main", "otsolve_server.warm"])

    def __len__(self) -> int:
        return len(self._all)

    async def take(self) -> Worker:
        """An idle worker, or else a new one."""
        while True:
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                self._discard(worker)
            await asyncio.shield(self._add())

    @contextmanager
    def using(self, worker: Worker) -> Iterator[None]:
        """Take a worker back after a block, or kill it if the block left its job unfinished."""
        try:
            yield
        except BaseException:
            self._discard(worker)
            raise
        if worker.growth() > _BLOATED or len(self._idle) > 2 * self._settings.workers:
            self._discard(worker)
        else:
            self._idle.append(worker)

    def weigh(self, worker: Worker) -> None:
        """Refuse to go on with a worker that is past its memory cap."""
        if worker.growth() > (most := self._settings.memory_mb) * MEGABYTE:
            raise LimitError(
                f"the job is past the server's limit of {most:,} MB of memory "
                "(make it smaller, or start the server with a larger --memory-mb)"
            )

    async def replenish(self) -> None:
        """Replace the workers that have ended."""
        for worker in [worker for worker in self._idle if not worker.is_alive]:
            self._idle.remove(worker)
            self._discard(worker)
        while len(self) < self._settings.workers:
            await asyncio.shield(self._add())

    async def keep_up(self) -> None:
        """Replenish for as long as the server runs."""
        while True:
            await asyncio.sleep(_UPKEEP_INTERVAL)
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
                worker = Worker(process, *await asyncio.open_connection(sock=ours))
            except (OSError, EOFError, psutil.Error):
                raise UnavailableError("the server could not start a worker") from None
            self._all.add(worker)
            self._idle.append(worker)

    def _discard(self, worker: Worker) -> None:
        worker.kill()
        self._all.discard(worker)
