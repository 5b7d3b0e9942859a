"""Long lists come as columns to a caller that asks, and as rows to any other."""

from dataclasses import replace

import grpc
import pytest

import otsolve
from otsolve.render.json import to_json
from otsolve_proto.codec import decode, encode
from otsolve_proto.operations import OPERATIONS

TABLEAUX = replace(
    otsolve.Tableaux.from_dict("AB", {"i": {"x": [1, 0], "y": [0, 1], "z": [2, 0]}}),
    outputs=("x", "y", "x"),
    hidden=("(x)", "(y)", "x()"),
)


@pytest.mark.parametrize("asks", [False, True])
@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("predict_maxent", "predictions"),
        ("predict_maxent", "parses"),
        ("simulate_maxent", "observations"),
    ],
)
def test_columns_go_only_to_a_caller_that_asks(server, name, listed, asks):
    operation, arguments = OPERATIONS[name], {"tableaux": TABLEAUX, "weights": {"A": 1, "B": 2}}
    request = encode(operation.request_class, arguments, operation.function)
    with grpc.insecure_channel(server.address) as channel:
        call = channel.unary_unary(f"/otsolve.v1.Otsolve/{operation.method.name}")
        sent = call(request.SerializeToString(), metadata=[("otsolve-lists", "columns")] * asks)
    response = operation.response_class.FromString(sent)
    assert len(getattr(response, listed)) == (0 if asks else 2)
    assert bool(getattr(response, f"{listed}_columns")) == asks
    rows = getattr(decode(operation.result_type, response), listed)
    expected = tuple(getattr(getattr(otsolve, name)(**arguments), listed))
    assert (repr(rows), to_json(rows)) == (repr(expected), to_json(expected))
