"""The handlers of the RPCs. They move bytes, and leave all decoding to the workers."""

import asyncio
import math
from functools import partial

import grpc
from google.protobuf.descriptor import MethodDescriptor

from otsolve.runtime.errors import DeadlineError, OtsolveError, ServerError
from otsolve_proto.columns import ASKING
from otsolve_proto.operations import BATCH, SERVICE
from otsolve_proto.status import DETAILS_KEY, Failure
from otsolve_server.batch import run_batch
from otsolve_server.jobs import Job
from otsolve_server.journal import CallRecord, Journal
from otsolve_server.scheduler import Recipient, Scheduler

Context = grpc.aio.ServicerContext[bytes, bytes]

_STATUS = {status.value[0]: status for status in grpc.StatusCode}
_NEARLY_UP = 0.05
"""Seconds before its deadline in which a caller that hangs up is taken to have run out of time."""


class Servicer:
    """Answers every RPC of the service in the same way."""

    def __init__(self, scheduler: Scheduler, journal: Journal) -> None:
        self._scheduler, self._journal = scheduler, journal

    def handlers(self) -> grpc.GenericRpcHandler:
        """What to register with a server."""
        unary, streaming = grpc.unary_unary_rpc_method_handler, grpc.unary_stream_rpc_method_handler
        table: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {}
        for method in SERVICE.methods:
            handler = streaming if method.server_streaming else unary
            table[method.name] = handler(partial(self._handle, method))
        return grpc.method_handlers_generic_handler(SERVICE.full_name, table)

    async def _handle(self, method: MethodDescriptor, request: bytes, context: Context) -> bytes:
        record = CallRecord(method.name, request_bytes=len(request))
        remaining = context.time_remaining()
        only = b""

        async def write(response: bytes) -> None:
            nonlocal only
            record.response_bytes += len(response)
            if method.server_streaming:
                await context.write(response)
            else:
                only = response

        recipient = Recipient(f"{context.peer()} {method.name}", write)
        job = Job(
            method.name, request, columns=ASKING in tuple(context.invocation_metadata() or ())
        )
        try:
            with self._scheduler.admitting():
                await self._solve(job, recipient, remaining is not None)
            return only
        except OtsolveError as error:
            failure = Failure.of(error)
            record.code = _STATUS[failure.code].name
            record.fault = failure.message if isinstance(error, ServerError) else None
        except BaseException:  # gRPC cancels this task, or fails its write, when the caller leaves
            left = math.inf if remaining is None else context.time_remaining()
            record.code = "DEADLINE_EXCEEDED" if left < _NEARLY_UP else "CANCELLED"
            raise
        finally:
            self._journal.record(record)
        details = ((DETAILS_KEY, failure.details()),)
        return await context.abort(_STATUS[failure.code], failure.message, details)

    async def _solve(self, job: Job, recipient: Recipient, has_deadline: bool) -> None:
        default = self._scheduler.settings.deadline
        try:
            async with asyncio.timeout(None if has_deadline else default):
                if job.method == BATCH:
                    await run_batch(self._scheduler, job, recipient)
                else:
                    [last] = await self._scheduler.run(job, recipient)
                    await self._scheduler.send(recipient, last)
        except TimeoutError:
            raise DeadlineError(
                f"no answer within the server's default of {default:g} s "
                "(give the call a longer deadline, as with --timeout)"
            ) from None
