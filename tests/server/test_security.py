"""TLS and tokens, on loopback. Other addresses are only ever checked, never bound."""

from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from benchmarks.server_process import serving
from otsolve import InputError, ServerError
from otsolve_client import Client
from otsolve_proto.address import Address
from otsolve_server.security import Security
from tests.running import otsolve
from tests.serving import SMALL, eventually

TOKEN = "correct-horse"
TLS = {"certificate": Path("server.pem"), "key": Path("server.key")}
OUTSIDE = ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "example.org:1", "127.0.0.1.example.org:1", "0:1"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    ours, theirs = authority.issue_cert("127.0.0.1"), authority.issue_cert("client.test")
    blobs = {
        "ca": authority.cert_pem,
        "stranger": trustme.CA().cert_pem,
        "cert": ours.cert_chain_pems[0],
        "key": ours.private_key_pem,
        "client_cert": theirs.cert_chain_pems[0],
        "client_key": theirs.private_key_pem,
    }
    for name, blob in blobs.items():
        blob.write_to_path(folder / name)
    (folder / "token").write_text(f"{TOKEN}\r\n")
    return SimpleNamespace(**{name: folder / name for name in [*blobs, "token"]})


@pytest.fixture(scope="module")
def guarded(files):
    tls = "--tls-cert", files.cert, "--tls-key", files.key, "--client-ca", files.ca
    with serving("--workers", 1, *tls, "--token-file", files.token) as server:
        yield server


@pytest.fixture
def proper(files):
    return {
        "token": TOKEN,
        "ca": files.ca,
        "certificate": files.client_cert,
        "key": files.client_key,
    }


@pytest.mark.parametrize("address", OUTSIDE)
@pytest.mark.parametrize("security", [Security(), Security(token=TOKEN), Security(**TLS)])
def test_an_address_beyond_loopback_needs_tls_and_proof(address, security):
    with pytest.raises(InputError, match="needs TLS"):
        security.check(Address.parse(address))


@pytest.mark.parametrize(
    ("address", "security"),
    [
        ("localhost:1", Security()),
        ("[::1]:1", Security()),
        ("0.0.0.0:1", Security(**TLS, token=TOKEN)),
        ("0.0.0.0:1", Security(**TLS, client_ca=Path("ca.pem"))),
    ],
)
def test_metrics_stay_on_loopback_wherever_the_server_may_listen(address, security):
    security.check(Address.parse(address), metrics=Address.parse("127.0.0.1:2"))
    with pytest.raises(InputError, match="--metrics"):
        security.check(Address.parse(address), metrics=Address.parse("0.0.0.0:2"))


def test_half_of_tls_or_the_wrong_key_is_refused(files):
    with pytest.raises(InputError, match="both"):
        Security(client_ca=files.ca).check(Address.parse("localhost:1"))
    with pytest.raises(InputError, match="do not load"):
        Security(files.cert, files.client_key).credentials()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"token": None}, "UNAUTHENTICATED"),
        ({"token": TOKEN[:-1]}, "UNAUTHENTICATED"),
        ({"certificate": None, "key": None}, "cannot reach"),
        ({"certificate": None, "key": None, "ca": None}, "without TLS"),
    ],
)
def test_a_caller_that_lacks_any_proof_is_refused(guarded, proper, change, cause):
    with Client(guarded.address, **proper | change) as client:
        with pytest.raises(ServerError, match=cause):
            client.check(SMALL)
        with pytest.raises(ServerError, match=cause):
            client.rankings(SMALL)


def test_the_client_refuses_a_server_that_it_cannot_trust(guarded, proper, files):
    client = Client(guarded.address, **proper | {"ca": files.stranger})
    with client, pytest.raises(ServerError, match="cannot reach"):
        client.check(SMALL)


def test_the_command_line_finds_its_proofs_in_the_environment(guarded, files, monkeypatch):
    paths = files.token, files.ca, files.client_cert, files.client_key
    for name, path in zip(["TOKEN_FILE", "CA", "CERT", "KEY"], paths, strict=True):
        monkeypatch.setenv(f"OTSOLVE_{name}", str(path))
    assert otsolve("check", "--erc", "WL", "--server", guarded.address).exit_code == 0
    eventually(lambda: guarded.log()[-1].get("code") == "OK")
    assert TOKEN[:-1] not in guarded.log_file.read_text()


def test_a_health_check_needs_no_token(guarded, files):
    pems = (path.read_bytes() for path in (files.ca, files.client_key, files.client_cert))
    with grpc.secure_channel(guarded.address, grpc.ssl_channel_credentials(*pems)) as channel:
        request = health_pb2.HealthCheckRequest(service="otsolve.v1.Otsolve")
        health = health_pb2_grpc.HealthStub(channel).Check(request)
    assert health.status == health.SERVING
