"""What a tool in another language gets for requests that it wrote itself."""

import math
from base64 import b64encode

import grpc
import numpy as np
import pytest
from google.protobuf.json_format import ParseDict
from google.rpc.error_details_pb2 import BadRequest
from grpc_status import rpc_status

from otsolve_proto.v1 import ranking_pb2, service_pb2

TWO = {"names": ["A", "B"]}
ERCS = {"ercs": ["WLe", "eWL"]}


def numbers(*values, dtype="u1"):
    name = {"u1": "UINT8", "<i4": "INT32", "<f8": "FLOAT64"}[dtype]
    return {"type": f"NUMBER_TYPE_{name}", "data": b64encode(np.array(values, dtype)).decode()}


def spelled(**change):
    candidates = [
        {"output": "x", "violations": [0, 1], "frequency": 1},
        {"output": "y", "violations": [1, 0]} | change,
    ]
    return {
        "tableaux": {"constraints": TWO, "tableaux": [{"input": "i", "candidates": candidates}]}
    }


def packed(**change):
    arrays = {"inputs": ["i"], "starts": [0, 2], "outputs": ["x", "y"], "frequencies": [1, 0]}
    arrays["violations"] = numbers(0, 1, 1, 0)
    return {"tableaux": {"constraints": TWO, "packed": arrays | change}}


def sparse(**change):
    cells = {"starts": numbers(0, 1, 2), "columns": numbers(1, 0)} | change
    return packed(violations=numbers(1, 1), sparse=cells)


def blamed(call, request):
    with pytest.raises(grpc.RpcError) as caught:
        call(request)
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT, caught.value.details()
    bad = BadRequest()
    assert rpc_status.from_call(caught.value).details[0].Unpack(bad)
    assert bad.field_violations[0].description == caught.value.details()
    return bad.field_violations[0].field


@pytest.mark.parametrize("request_", [spelled(), packed(), sparse()])
def test_each_way_of_writing_tableaux_means_the_same(stub, request_):
    response = stub.Check(ParseDict(request_, ranking_pb2.CheckRequest()))
    assert '"A"' in str(response.ranking).splitlines()[0]


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({}, "data"),
        ({"erc_set": {}}, "erc_set.ercs"),
        ({"erc_set": {"ercs": ["Wx"]}}, "erc_set.ercs[0]"),
        ({"erc_set": {"ercs": ["WL", "é" * 100_000]}}, "erc_set.ercs[1]"),
        ({"erc_set": {"ercs": ["WL", "WLe"]}}, "erc_set.ercs"),
        ({"erc_set": ERCS | {"labels": ["one"]}}, "erc_set.labels"),
        ({"erc_set": ERCS | {"constraints": {"names": [*"ABA"]}}}, "erc_set.constraints.names"),
        (
            {"erc_set": ERCS | {"constraints": {"a_priori": [{"higher": "C1", "lower": "C9"}]}}},
            "erc_set.constraints.a_priori",
        ),
        ({"erc_set": ERCS, "engine": 99}, "engine"),
        ({"tableaux": {}}, "tableaux.constraints.names"),
        ({"tableaux": {"constraints": TWO}}, "tableaux.tableaux"),
        ({"tableaux": spelled()["tableaux"] | packed()["tableaux"]}, "tableaux.tableaux"),
        (
            {"tableaux": {"constraints": TWO, "tableaux": [{"input": "i"}]}},
            "tableaux.tableaux[0].candidates",
        ),
        (spelled(violations=[1]), "tableaux.tableaux[0].candidates[1].violations"),
        (spelled(violations=[1, "NaN"]), "tableaux.tableaux[0].candidates[1].violations"),
        (spelled(frequency=-1), "tableaux.tableaux[0].candidates[1].frequency"),
        (packed(starts=[]), "tableaux.packed.starts"),
        (packed(starts=[0, 2**31 - 1]), "tableaux.packed.starts"),
        (packed(frequencies=[1]), "tableaux.packed.frequencies"),
        (packed(frequencies=[1, "Infinity"]), "tableaux.packed.frequencies"),
        (packed(violations=numbers(1, 2, 3)), "tableaux.packed.violations"),
        (packed(violations=numbers(0, 1, math.nan, 0, dtype="<f8")), "tableaux.packed.violations"),
        (packed(violations={"type": 9}), "tableaux.packed.violations.type"),
        (packed(violations=numbers(1) | {"type": 3}), "tableaux.packed.violations.data"),
        (sparse(columns=numbers(1, 2)), "tableaux.packed.sparse.columns"),
        (sparse(columns=numbers(1, -1, dtype="<i4")), "tableaux.packed.sparse.columns"),
        (sparse(columns=numbers(1, 0, dtype="<f8")), "tableaux.packed.sparse.columns"),
        (sparse(starts=numbers(0, 2)), "tableaux.packed.sparse.starts"),
        (sparse(starts=numbers(0, 2, 1)), "tableaux.packed.sparse.starts"),
        (sparse(starts=numbers(0, 2**30, 2, dtype="<i4")), "tableaux.packed.sparse.starts"),
    ],
)
def test_malformed_content_is_refused_with_the_path_of_its_field(stub, request_, field):
    assert blamed(stub.Check, ParseDict(request_, ranking_pb2.CheckRequest())) == field


def test_the_librarys_own_checks_name_the_field_too(stub):
    assert blamed(stub.Sample, ranking_pb2.SampleRequest(erc_set=ERCS, n=-1)) == "n"


@pytest.mark.parametrize("tail", [b"\xff\xff", b"\xf8\x07\x01"], ids=["garbage", "unknown field"])
def test_bytes_that_are_not_the_request_are_refused(channel, tail):
    request = ranking_pb2.CheckRequest(erc_set=ERCS).SerializeToString()
    assert blamed(channel.unary_unary("/otsolve.v1.Otsolve/Check"), request + tail) == ""


def test_each_call_of_a_batch_has_its_own_result_or_failure(stub):
    calls = [{"check": {"erc_set": ERCS}}, {}, {"count": {"erc_set": {"ercs": ["?"]}}}] * 400
    pages = list(stub.Batch(service_pb2.BatchRequest(calls=calls)))
    answers = [answer for page in pages for answer in page.answers]
    seen = [(a.check.consistent, a.failure.code, a.failure.field) for a in answers]
    assert seen == [(True, 0, ""), (False, 3, "request"), (False, 3, "erc_set.ercs[0]")] * 400
    assert not list(stub.Batch(service_pb2.BatchRequest()))


def test_a_long_stream_comes_in_pages_that_any_client_accepts(stub):
    request = ranking_pb2.RankingsRequest(erc_set={"ercs": ["e" * 40]}, limit=10_000)
    pages = list(stub.Rankings(request))
    assert sum(len(page.items) for page in pages) == 10_000
    assert max(page.ByteSize() for page in pages) < 300_000
    assert not pages[-1].complete
