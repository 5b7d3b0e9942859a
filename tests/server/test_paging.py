import threading

import pytest

from otsolve_server.paging import PAGE_BYTES, paginate
from tests.serving import PATIENCE


def test_an_item_goes_out_while_the_next_is_slow_to_come():
    sent = threading.Event()

    def items():
        yield b"first"
        assert sent.wait(PATIENCE)
        yield b"second"

    pages = []

    def send(page):
        pages.append(page)
        if page:
            sent.set()

    pages.append(paginate(items(), send))
    assert list(filter(None, pages)) == [b"first", b"second"]


def test_pages_are_bounded_and_keep_the_order():
    items, pages = [bytes([n % 256]) * 1000 for n in range(2000)], []
    pages.append(paginate(items, pages.append))
    assert b"".join(pages) == b"".join(items)
    assert max(map(len, pages)) <= PAGE_BYTES


def test_what_was_found_before_an_error_is_sent():
    def items():
        yield b"found"
        raise MemoryError

    pages = []
    with pytest.raises(MemoryError):
        paginate(items(), pages.append)
    assert b"".join(pages) == b"found"
