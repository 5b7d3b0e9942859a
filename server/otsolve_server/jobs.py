"""What passes between the server and its own workers. Callers' bytes travel inside, unread."""

from dataclasses import dataclass

from otsolve_proto.status import Failure

SPLIT = "Split"
"""The job of cutting a batch into smaller batches."""


@dataclass(frozen=True, slots=True)
class Job:
    """A serialized request for the RPC called ``method``.

    ``skip`` is how many pieces of its stream were sent by an earlier run, and ``columns`` is
    whether the caller has asked for long lists as columns.
    """

    method: str
    request: bytes
    skip: int = 0
    columns: bool = False


@dataclass(frozen=True, slots=True)
class Update:
    """A response that is not the last: progress, or a page of so many pieces of a stream."""

    response: bytes
    pieces: int = 0


@dataclass(frozen=True, slots=True)
class Done:
    """The last response of a job or, for ``SPLIT``, the smaller batches."""

    responses: list[bytes]


Report = Update | Done | Failure
