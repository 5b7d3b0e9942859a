"""A stream gives the same answer however often it is used, or else raises an error."""

import asyncio
import tracemalloc
from functools import partial

import pytest

import otsolve
from otsolve import DeadlineError, ErcSet, InputError, LimitError, Stream
from otsolve.runtime import stream as streams
from otsolve_client import AsyncClient
from tests.serving import client, server

__all__ = ["client", "server"]

CV = otsolve.read_tableaux("examples/cv.txt")
OPERATIONS = ["typology", "hg_typology", "rankings"]


@pytest.fixture(params=["library", "client", "batch"])
def call(request):
    if request.param == "library":
        return lambda name: getattr(otsolve, name)(CV)
    client = request.getfixturevalue("client")
    if request.param == "client":
        return lambda name: getattr(client, name)(CV)
    return lambda name: client.batch([partial(getattr(otsolve, name), CV)])[0]


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_use_changes_the_answer(call, name, tmp_path):
    whole, items = getattr(otsolve, name)(CV).collect(), list(getattr(otsolve, name)(CV))
    otsolve.save(whole, expected := tmp_path / "whole.txt")
    stream = call(name)
    for position in range(2):
        assert next(stream) == items[position]
        assert (str(stream), stream._repr_html_()) == (str(whole), whole._repr_html_())
        assert stream.to_pandas().equals(whole.to_pandas())
        assert (list(stream), stream.collect(), stream.complete) == (items, whole, True)
        otsolve.save(stream, saved := tmp_path / "stream.txt")
        assert saved.read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("name", OPERATIONS)
def test_nor_that_of_an_async_stream(server, name):
    async def scenario():
        async with AsyncClient(server.address) as client:
            stream = await getattr(client, name)(CV)
            first = await anext(stream)
            results = await asyncio.gather(stream.collect(), stream.collect())
            return first, results, [item async for item in stream]

    here = getattr(otsolve, name)(CV)
    assert asyncio.run(scenario()) == (next(here), [here.collect()] * 2, list(here))


def test_a_stream_that_failed_fails_again_instead_of_ending_early():
    def late():
        yield 1
        raise DeadlineError("too late")

    stream = Stream.of(late())
    for _ in range(2):
        with pytest.raises(DeadlineError):
            list(stream)


def test_a_closed_stream_can_be_read_only_if_it_had_ended():
    with otsolve.rankings(CV) as stopped, otsolve.rankings(CV) as ended:
        next(stopped)
        items = list(ended)
    assert list(ended) == items
    with pytest.raises(InputError, match="stopped before its end"):
        stopped.collect()


def test_a_stream_too_long_to_keep_is_read_once_unless_it_is_collected(monkeypatch):
    monkeypatch.setattr(streams, "_KEPT_BYTES", 1000)
    looped, collected = (otsolve.rankings(ErcSet.parse("e" * 5)) for _ in range(2))
    assert str(looped) == str(looped)
    assert len(list(looped)) == 120
    with pytest.raises(LimitError, match=r"call collect\(\) first"):
        looped.collect()
    assert collected.collect().rankings == tuple(collected)
    assert len(list(collected)) == 120


@pytest.mark.parametrize(("read", "megabytes"), [(iter, 25), (Stream.once, 1)])
def test_a_long_stream_is_read_in_constant_memory(read, megabytes):
    stream = Stream.of(bytes(100_000) for _ in range(2000))
    tracemalloc.start()
    assert sum(map(len, read(stream))) == 200_000_000
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < megabytes * 1_000_000
