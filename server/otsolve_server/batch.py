"""A batch, spread over the workers in parts and answered in order."""

import asyncio
from collections import deque
from dataclasses import replace

from otsolve.runtime.errors import OtsolveError
from otsolve_proto.codec import encode
from otsolve_proto.status import Failure
from otsolve_proto.v1 import service_pb2 as pb
from otsolve_server.jobs import SPLIT, Job
from otsolve_server.scheduler import Recipient, Scheduler


async def run_batch(scheduler: Scheduler, job: Job, recipient: Recipient) -> None:
    """Send the answers to a batch, working only a little ahead of the caller's reading."""
    workers = scheduler.settings.workers
    at_once = asyncio.Semaphore(workers)

    async def split(batch: bytes) -> list[bytes]:
        return await scheduler.run(Job(SPLIT, batch), recipient)

    async def answer(part: bytes) -> list[bytes]:
        try:
            async with at_once:
                return await scheduler.run(replace(job, request=part), recipient)
        except OtsolveError as error:
            # One call brought its worker down. Narrow in on it, so that the rest get answers.
            if len(smaller := await split(part)) > 1:
                return [response for piece in smaller for response in await answer(piece)]
            failed = pb.Answer(failure=encode(pb.Failure, Failure.of(error)))
            return [pb.BatchResponse(answers=[failed]).SerializeToString()]

    parts = deque(await split(job.request))
    ahead: deque[asyncio.Task[list[bytes]]] = deque()
    try:
        while parts or ahead:
            while parts and len(ahead) < 4 * workers:
                ahead.append(asyncio.create_task(answer(parts.popleft())))
            for response in await ahead.popleft():
                await scheduler.send(recipient, response)
    finally:
        for task in ahead:
            task.cancel()
        await asyncio.gather(*ahead, return_exceptions=True)
