"""Cutting a stream into pages that are neither large nor late."""

import threading
from collections.abc import Callable, Iterable

PAGE_BYTES = 256_000
_PATIENCE = 0.05
"""Seconds for which an item may wait for others to share its page."""


def paginate(items: Iterable[bytes], send: Callable[[bytes], None]) -> bytes:
    """Send pages of serialized items, and return what is left for the last one.

    Serialized messages merge when they are joined, so a page is its items end to end. A second
    thread sends what is waiting while the next item is slow to come. The first page goes out even
    if it is empty, to say that the request was accepted. While ``send`` blocks, no item is drawn.
    """
    page, lock, finished = bytearray(), threading.Lock(), threading.Event()

    def flush() -> None:
        send(bytes(page))
        page.clear()

    def flush_regularly() -> None:
        first = True
        while not finished.wait(_PATIENCE):
            with lock:
                if page or first:
                    flush()
            first = False

    timer = threading.Thread(target=flush_regularly, daemon=True)
    timer.start()
    try:
        for item in items:
            with lock:
                page.extend(item)
                if len(page) >= PAGE_BYTES:
                    flush()
    except Exception:
        with lock:
            if page:
                flush()
        raise
    finally:
        finished.set()
        timer.join()
    return bytes(page)
