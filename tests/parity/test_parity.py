"""Every operation gives the same answer in the library, through both clients and from the CLI."""

import asyncio
import json
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from otsolve import Stream, watching
from otsolve.render.json import to_json
from otsolve_client import AsyncClient, AsyncStream
from otsolve_proto.operations import OPERATIONS
from tests.running import otsolve

CASES = [
    case
    for path in sorted(Path(__file__).parent.glob("*_cases.py"))
    for case in import_module(f"tests.parity.{path.stem}").CASES
]


def settled(result):
    """A result as something to compare: its type, and every digit and order in it."""
    if isinstance(result, Stream):
        items = list(result)
        return [type(item) for item in items], to_json([items, result.complete])
    return type(result), to_json(result)


async def through_async_client(address, case):
    async with AsyncClient(address) as client:
        result = await getattr(client, case.operation.__name__)(*case.args, **case.kwargs)
        if isinstance(result, AsyncStream):
            items = [item async for item in result]
            return [type(item) for item in items], to_json([items, result.complete])
        return settled(result)


def printed(*argv):
    done = otsolve(*argv, "--json")
    assert done.exit_code in (0, 1, 3), done.output
    return done.exit_code, json.loads(done.stdout)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.operation.__name__)
def test_every_interface_gives_the_same_answer(case, server, client):
    call = partial(case.operation, *case.args, **case.kwargs)
    remote = partial(getattr(client, case.operation.__name__), *case.args, **case.kwargs)
    expected = settled(call())

    assert settled(remote()) == expected
    with watching(lambda progress: None):
        assert settled(remote()) == expected
    assert list(map(settled, client.batch([call]))) == [expected]
    assert asyncio.run(through_async_client(server.address, case)) == expected

    if case.argv:
        status, shown = printed(*case.argv)
        assert printed(*case.argv, "--server", server.address) == (status, shown)
        if OPERATIONS[case.operation.__name__].method.server_streaming:
            assert list(shown.values())[-2:] == json.loads(expected[1])
        else:
            assert shown == json.loads(expected[1])


def test_every_operation_has_a_case():
    assert {case.operation.__name__ for case in CASES} == set(OPERATIONS)
