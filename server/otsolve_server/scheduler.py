"""Sharing a few cores among calls whose lengths are not known in advance.

*Cores* go round robin. At most ``workers`` jobs compute at once. One that has had its turn while
another waits is paused and joins the back of the line, and so does one that is waiting for its
caller to read. So no job, however long, holds up another for more than a turn, and no work is lost.

*Seats* bound the processes, since a paused job keeps its own. A job starts on trial, which is all
that a small one needs. To outlast the trial, or to send part of a stream, it must take a seat. If
all are taken it is killed, waits for one, and starts again. That is safe because operations are
pure and it has sent nothing yet. Thus every trial ends soon, whatever the seated jobs are doing.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from otsolve.runtime.errors import LimitError
from otsolve_proto.status import Failure
from otsolve_server.frames import Done, Job, Update
from otsolve_server.settings import Settings
from otsolve_server.workers import Worker, Workers

Send = Callable[[bytes], Awaitable[None]]

_TURN = 0.025
"""Seconds on a core before a job gives way."""
_TRIAL = 0.25
"""Seconds on a core that a job may have without a seat."""


class _NoSeatError(Exception):
    """A job has outgrown its trial while every seat is taken."""


class _Line(asyncio.Semaphore):
    """A first come, first served semaphore that knows how many are waiting."""

    waiting = 0


class _Place:
    """One job's claim on a line, which it may take and leave any number of times."""

    def __init__(self, line: _Line) -> None:
        self._line, self.is_held = line, False

    async def take(self) -> None:
        if not self.is_held:
            self._line.waiting += 1
            try:
                self.is_held = await self._line.acquire()
            finally:
                self._line.waiting -= 1

    def leave(self) -> None:
        if self.is_held:
            self.is_held = False
            self._line.release()


class Scheduler:
    """Runs jobs on workers. ``calls`` is how many calls are in progress, running or waiting."""

    def __init__(self, settings: Settings, workers: Workers) -> None:
        self.settings, self.calls = settings, 0
        self._workers = workers
        self._cores = _Line(settings.workers)
        self._trials = _Line(2 * settings.workers)
        self._seats = _Line(2 * settings.workers + 6)

    @contextmanager
    def admitting(self) -> Iterator[None]:
        """Count a call in for the length of a block, or refuse it if the queue is full."""
        if self.calls >= self.settings.workers + self.settings.queue:
            raise LimitError(
                f"the server is busy with {self.calls:,} calls "
                "(try again later, or send many small problems as one batch)"
            )
        self.calls += 1
        try:
            yield
        finally:
            self.calls -= 1

    async def run(self, job: Job, send: Send) -> list[bytes]:
        """The last responses to a job, after its updates have gone to ``send``.

        Cancelling this kills the worker, if the job has one yet.
        """
        core, trial, seat = _Place(self._cores), _Place(self._trials), _Place(self._seats)
        try:
            await trial.take()
            try:
                end = await self._attempt(job, send, core, trial, seat)
            except _NoSeatError:
                core.leave()
                trial.leave()
                await seat.take()
                end = await self._attempt(job, send, core, trial, seat)
        finally:
            for place in core, trial, seat:
                place.leave()
        if isinstance(end, Failure):
            raise end.error()
        return end.responses

    async def _attempt(
        self, job: Job, send: Send, core: _Place, trial: _Place, seat: _Place
    ) -> Done | Failure:
        await core.take()
        worker = await self._workers.take()
        with self._workers.using(worker):
            worker.begin(job)
            spent = 0.0
            while True:
                began = time.monotonic()
                report = await worker.report(_TURN)
                spent += time.monotonic() - began
                self._workers.weigh(worker)
                if isinstance(report, Done | Failure):
                    return report
                if (report or spent > _TRIAL) and not await self._sit(trial, seat):
                    if spent > _TRIAL or (report and not report.is_progress):
                        raise _NoSeatError
                    report = None
                if report or self._cores.waiting:
                    await _give_way(worker, core, report, send)

    async def _sit(self, trial: _Place, seat: _Place) -> bool:
        """Trade a trial for a seat, unless that would mean waiting."""
        if not self._seats.locked():
            await seat.take()
            trial.leave()
        return seat.is_held


async def _give_way(worker: Worker, core: _Place, update: Update | None, send: Send) -> None:
    worker.pause()
    core.leave()
    if update:
        await send(update.response)
    await core.take()
    worker.resume()
