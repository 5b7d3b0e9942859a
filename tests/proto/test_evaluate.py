"""What other operations answer can be passed to Evaluate as it comes."""

import grpc
import pytest

import otsolve
from otsolve_proto.codec import encode
from otsolve_proto.v1 import maxent_pb2, model_pb2, typology_pb2
from tests.serving import channel, client, server, stub

__all__ = ["channel", "client", "server", "stub"]

TABLEAUX = otsolve.Tableaux.from_dict(
    ["*{p,t}", "A,B", "Max"], {"x": {"a": [1, 1, 0], "b": [0, 0, 1]}}, winners={"x": "b"}
)
SENT = encode(model_pb2.Tableaux, TABLEAUX)


def test_fitted_weights_are_taken_as_a_list(stub):
    fit = stub.FitMaxent(maxent_pb2.FitMaxentRequest(tableaux=SENT))
    answer = stub.Evaluate(typology_pb2.EvaluateRequest(tableaux=SENT, weights_list=fit.weights))
    assert (answer.winners, answer.weights) == (["b"], fit.weights)


def test_weights_given_twice_are_refused(stub):
    listed = [model_pb2.NamedNumber(name="Max", value=1)]
    with pytest.raises(grpc.RpcError, match="not both"):
        stub.Evaluate(
            typology_pb2.EvaluateRequest(tableaux=SENT, weights={"Max": 2}, weights_list=listed)
        )


@pytest.mark.parametrize("ranking", [otsolve.rank(TABLEAUX).strata, "*{p,t}, A,B >> Max"])
def test_strata_reach_the_server_whole(client, ranking):
    there = client.evaluate(TABLEAUX, ranking=ranking)
    assert there == otsolve.evaluate(TABLEAUX, ranking=ranking)
    assert there.winners == ("b",)
