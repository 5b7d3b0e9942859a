"""What passes between the server and its own workers. Callers' bytes travel inside, unread."""

import pickle
from dataclasses import dataclass
from struct import Struct

from otsolve_proto.status import Failure

HEADER = Struct("<Q")
"""The length of the pickle that follows."""

SPLIT = "Split"
"""The job of cutting a batch into smaller batches."""


@dataclass(frozen=True, slots=True)
class Job:
    """A serialized request for the RPC called ``method``."""

    method: str
    request: bytes


@dataclass(frozen=True, slots=True)
class Update:
    """A response that is not the last: a page of a stream, or progress, which may be dropped."""

    response: bytes
    is_progress: bool = False


@dataclass(frozen=True, slots=True)
class Done:
    """The last response of a job or, for ``SPLIT``, the smaller batches."""

    responses: list[bytes]


Report = Update | Done | Failure


def framed(frame: Job | Report) -> bytes:
    """A frame as it is sent."""
    body = pickle.dumps(frame, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body
