import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.sparse import csr_array

import otsolve
from otsolve import Erc, ErcSet, InputError, LimitError, Observation, Tableaux, limited
from otsolve_proto.codec import decode, encode
from otsolve_proto.converter import MismatchError
from otsolve_proto.v1 import model_pb2, ranking_pb2


def tableaux(cell):
    return Tableaux.from_dict("AB", {"i": {"x": [cell, 0], "y": [0, 1]}}, {"i": "x"})


def there_and_back(message_class, value):
    data = encode(message_class, value).SerializeToString()
    return decode(type(value), message_class.FromString(data))


@pytest.mark.parametrize(
    ("cell", "width"),
    [(255, 1), (256, 2), (-1, 2), (2**15, 4), (2**31, 8), (0.1, 8), (1e300, 8)],
)
def test_violations_travel_in_the_narrowest_type_that_loses_nothing(cell, width):
    given = tableaux(cell)
    assert len(encode(model_pb2.Tableaux, given).packed.violations.data) == 4 * width
    assert there_and_back(model_pb2.Tableaux, given) == given


@pytest.mark.parametrize("cells", [[[2, 0], [0, 0.5]], [[0, 0], [0, 0]]])
def test_sparse_stays_sparse(cells):
    given = replace(tableaux(1), violations=csr_array(np.array(cells)))
    back = there_and_back(model_pb2.Tableaux, given)
    assert isinstance(back.violations, csr_array)
    assert back.dense.tolist() == cells


def test_rows_hidden_structure_and_declarations_survive():
    given = replace(tableaux(1), rows=np.array([3, 4]), hidden=("(x)", "(y)"))
    given = given.declare(a_priori="A >> B", faithfulness=["B"])
    back = there_and_back(model_pb2.Tableaux, given)
    assert (back, back.rows.tolist()) == (given, [3, 4])


def test_packed_cells_are_counted_before_they_are_widened():
    message = encode(model_pb2.Tableaux, tableaux(1))
    with limited(cells=3), pytest.raises(LimitError):
        decode(Tableaux, message)


def test_features_keep_their_order_and_may_not_repeat():
    given = Observation("i", "o", 0, {"speaker": "A", "age": "9"})
    back = there_and_back(model_pb2.Observation, given)
    assert (back, list(back.features)) == (given, ["speaker", "age"])
    with pytest.raises(InputError) as caught:
        decode(Observation, model_pb2.Observation(features=[{"name": "a"}, {"name": "a"}]))
    assert caught.value.field == "features[1]"


def test_an_unset_field_is_the_librarys_default():
    assert decode(Observation, model_pb2.Observation()).count == 1
    request = ranking_pb2.SampleRequest(erc_set={"ercs": ["WL"]}, n=0)
    assert decode(otsolve.sample, request) == {"data": ErcSet.parse("WL"), "n": 0}


def test_a_count_of_any_length_survives():
    given = replace(otsolve.count(ErcSet.parse("WL")), count=math.factorial(2000))
    assert there_and_back(ranking_pb2.CountResponse, given).count == given.count


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"seed": 2**70}, "seed"),
        ({"n": "five"}, "n"),
        ({"n": None}, "n"),
        ({"data": "cv.txt"}, "data"),
        ({"data": ErcSet.parse("W", constraints=["\udc80"])}, "erc_set.constraints.names"),
    ],
)
def test_a_value_that_cannot_travel_is_bad_input(arguments, field):
    with pytest.raises(InputError) as caught:
        encode(ranking_pb2.SampleRequest, arguments, otsolve.sample)
    assert caught.value.field == field


@dataclass
class Fewer:
    higher: str


@dataclass
class More:
    higher: str
    lower: str
    why: str


@dataclass
class Mistyped:
    higher: Erc
    lower: int


@dataclass
class Nullable:
    higher: str
    lower: str | None


@pytest.mark.parametrize("kind", [Fewer, More, Mistyped, Nullable, Mapping[str, str]])
def test_a_type_that_does_not_match_its_message_fails_loudly(kind):
    with pytest.raises(MismatchError):
        decode(kind, model_pb2.Domination())


@pytest.mark.parametrize("width", [1, 8, 9, 70])
@pytest.mark.parametrize("marks", ["", "WLe"])
def test_ercs_travel_as_bits(width, marks):
    texts = ["e" * (width - 1) + mark for mark in marks]
    given = ErcSet.parse(*texts, constraints=[f"K{n}" for n in range(width)])
    given = replace(given, labels=tuple(marks), rows=tuple(range(len(marks))))
    back = there_and_back(model_pb2.ErcSet, given)
    assert (back, back.rows) == (given, given.rows)


def test_the_first_column_of_a_packed_erc_is_the_lowest_bit():
    message = model_pb2.ErcSet(constraints={"names": list("ABC")}, packed={"w": b"\1", "l": b"\4"})
    assert decode(ErcSet, message).ercs == (Erc.parse("WeL"),)


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"packed": {"w": b"\1", "l": b"\2"}}, "packed.w"),
        ({"packed": {"w": b"\1\0"}}, "packed.l"),
        ({"packed": {"w": b"\1\0", "l": b"\1\0"}}, "packed.ercs"),
        ({"packed": {"w": b"\0\2", "l": b"\1\0"}}, "packed.ercs"),
        ({"packed": {}, "ercs": ["WLeeeeeee"]}, "ercs"),
    ],
)
def test_badly_packed_ercs_are_refused(given, field):
    with pytest.raises(InputError) as caught:
        decode(ErcSet, model_pb2.ErcSet(constraints={"names": list("ABCDEFGHI")}, **given))
    assert caught.value.field == field
