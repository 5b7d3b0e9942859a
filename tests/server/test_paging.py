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
        pages.append(page.response)
        sent.set()

    pages.append(paginate(items(), send))
    assert list(filter(None, pages)) == [b"first", b"second"]


def test_pages_are_bounded_and_counted_and_in_order():
    items, pages = [bytes([n % 256]) * 1000 for n in range(2000)], []
    rest = paginate(items, pages.append)
    assert b"".join(page.response for page in pages) + rest == b"".join(items)
    assert all(1000 * page.pieces == len(page.response) <= PAGE_BYTES for page in pages)


def test_what_was_found_before_an_error_is_sent():
    def items():
        yield b"found"
        raise MemoryError

    pages = []
    with pytest.raises(MemoryError):
        paginate(items(), pages.append)
    assert [page.response for page in pages] == [b"found"]
