"""The clients behave as the library does."""

import asyncio
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
import pytest

import otsolve
from otsolve import DeadlineError, ErcSet, InputError, ServerError, watching
from otsolve_client import AsyncClient, Client
from otsolve_client.connection import Connection
from tests.running import otsolve as command
from tests.serving import FREE, SMALL, eventually, tangle


def cancellations(server):
    return sum(line.get("code") == "CANCELLED" for line in server.log())


@pytest.fixture
def nobody():
    """A loopback address that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("check", {"engine": "z3"}),
        ("sample", {"n": -1}),
        ("sample", {"n": 10**9}),
        ("rankings", {"limit": -1}),
        ("rankings", {"onto": ["C9"]}),
        ("check", {"engin": "sat"}),
    ],
)
def test_an_error_is_the_librarys_own_and_comes_at_the_call(server, client, name, options):
    async def awaited(*args, **kwargs):
        async with AsyncClient(server.address) as client:
            await getattr(client, name)(*args, **kwargs)

    def raised(call):
        with pytest.raises((otsolve.OtsolveError, TypeError)) as caught:
            call(SMALL, **options)
        error = caught.value
        return TypeError if type(error) is TypeError else (type(error), str(error), vars(error))

    expected = raised(getattr(otsolve, name))
    assert raised(getattr(client, name)) == expected
    assert raised(lambda *args, **kwargs: asyncio.run(awaited(*args, **kwargs))) == expected


def test_closing_a_stream_cancels_it_even_before_its_first_item(server, client):
    before = cancellations(server)
    stream = client.rankings(FREE)
    stream.close()
    with pytest.raises(InputError, match="stopped before its end"):
        list(stream)
    assert not stream.complete
    eventually(lambda: cancellations(server) > before)


def test_an_async_stream_or_task_is_cancelled_on_the_server_too(server):
    async def scenario():
        async with AsyncClient(server.address) as client:
            before, started = cancellations(server), asyncio.Event()
            async with await client.rankings(FREE) as stream:
                assert len(await anext(stream)) == 40
            with pytest.raises(InputError, match="stopped before its end"):
                await stream.collect()
            await asyncio.to_thread(eventually, lambda: cancellations(server) == before + 1)

            with watching(lambda progress: started.set()):
                task = asyncio.create_task(client.sample(ErcSet.parse("e" * 200), n=10**6))
            await started.wait()
            task.cancel()
            await asyncio.to_thread(eventually, lambda: cancellations(server) == before + 2)

            with pytest.raises(DeadlineError):
                await client.within(0.05).repair(tangle(), effort=1e6)

    asyncio.run(scenario())


def test_progress_reaches_the_watcher(client):
    here, there = [], []
    with watching(here.append):
        otsolve.count(SMALL)
    with watching(there.append):
        client.count(SMALL)
    assert (there[0], there[-1]) == (here[0], here[-1])


def test_a_batch_keeps_its_order_whether_a_call_fails_here_or_there(server, client):
    async def awaited():
        async with AsyncClient(server.address) as client:
            return await client.batch(calls)

    calls = [partial(otsolve.sample, SMALL, n=n) for n in (2**70, 1, -1, 2, 2**70)]
    for answers in client.batch(calls), asyncio.run(awaited()):
        assert [type(answer) for answer in answers[::2]] == [InputError] * 3
        assert answers[1::2] == [calls[1](), calls[3]()]


def test_an_unreachable_server_is_a_server_error(nobody):
    with Client(nobody) as client, pytest.raises(ServerError, match=f"cannot reach .* {nobody}"):
        client.check(SMALL)
    done = command("rankings", "--erc", "WL", "--server", nobody, "--json")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (4, "", 1)


def test_unavailable_is_tried_again():
    attempts = []

    def flaky(request, context):
        attempts.append(request)
        if len(attempts) < 3:
            context.abort(grpc.StatusCode.UNAVAILABLE, "not yet")
        return b""

    handlers = {"Check": grpc.unary_unary_rpc_method_handler(flaky)}
    service = grpc.method_handlers_generic_handler("otsolve.v1.Otsolve", handlers)
    fake = grpc.server(ThreadPoolExecutor(1), [service])
    port = fake.add_insecure_port("127.0.0.1:0")
    fake.start()
    try:
        with Client(f"127.0.0.1:{port}") as client:
            client.check(SMALL)
    finally:
        fake.stop(None).wait()
    assert len(attempts) == 3


@pytest.mark.parametrize(
    ("address", "encrypted"),
    [
        ("127.0.0.1:1,localhost:2,[::1]:3", False),
        ("ipv4:127.0.0.1:1", False),
        ("192.0.2.1:1", True),
        ("localhost.example.org:1", True),
        ("127.0.0.1:1,example.org:1", True),
    ],
)
def test_nothing_goes_beyond_loopback_in_the_clear(address, encrypted):
    connection = Connection.of(address, token="secret")
    assert connection.is_encrypted == encrypted
    assert "secret" not in repr(connection)


@pytest.mark.parametrize(
    "settings",
    [
        {"address": "http://localhost:1"},
        {"address": "localhost:99999"},
        {"token": "two words"},
        {"token": ""},
        {"timeout": float("nan")},
        {"ca": "missing.pem"},
        {"certificate": "alone.pem"},
    ],
)
def test_bad_settings_are_bad_input(nobody, settings):
    with pytest.raises(InputError):
        Client(**{"address": nobody} | settings)


def test_a_command_without_a_server_does_not_load_grpc():
    script = (
        "import sys; from otsolve_client.cli.main import cli\n"
        "try: cli(['check', '--erc', 'WL'])\n"
        "finally: assert 'grpc' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
