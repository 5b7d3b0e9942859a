"""How much work a server takes on."""

from dataclasses import dataclass, field

import psutil
from loky import cpu_count

from otsolve.runtime.limits import Limits

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Settings:
    """The capacity of a server.

    Attributes:
        workers: Cores that the calls share.
        queue: Calls that may be in progress, beyond one for each worker.
        deadline: Seconds allowed to a call that has no deadline of its own.
        drain: Seconds allowed to the calls in progress when the server is told to stop.
        message_mb: Size of one request or response.
        memory_mb: Memory that a worker may take, beyond what it starts with.
        limits: The library's limits on one job.
    """

    workers: int = field(default_factory=cpu_count)
    queue: int = 1024
    deadline: float = 3600.0
    drain: float = 30.0
    message_mb: int = 512
    memory_mb: int = field(default_factory=lambda: psutil.virtual_memory().total // 2 // MEGABYTE)
    limits: Limits = field(default_factory=Limits)
