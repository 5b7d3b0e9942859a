"""Cutting a stream into pages that are neither large nor late."""

import threading
from collections.abc import Callable, Iterable

from otsolve_server.jobs import Update

PAGE_BYTES = 256_000
_LINGER_SECONDS = 0.05
"""How long a piece may wait for others to share its page."""


def paginate(pieces: Iterable[bytes], send: Callable[[Update], None]) -> bytes:
    """Send pages of serialized pieces, and return what is left for the last one.

    Serialized messages merge when they are joined, so a page is its pieces end to end. A second
    thread sends what is waiting while the next piece is slow to come. While ``send`` blocks, no
    piece is drawn.
    """
    page, count = bytearray(), 0
    lock, finished = threading.RLock(), threading.Event()

    def flush() -> None:
        nonlocal count
        with lock:
            if count:
                send(Update(bytes(page), count))
                page.clear()
                count = 0

    def flush_regularly() -> None:
        while not finished.wait(_LINGER_SECONDS):
            flush()

    timer = threading.Thread(target=flush_regularly, daemon=True)
    timer.start()
    try:
        for piece in pieces:
            with lock:
                page.extend(piece)
                count += 1
                if len(page) >= PAGE_BYTES:
                    flush()
    except Exception:
        flush()
        raise
    finally:
        finished.set()
        timer.join()
    return bytes(page)
