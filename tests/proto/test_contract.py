"""The .proto files, the library and the clients agree, and nothing released is withdrawn."""

import os
import pkgutil
import re
import shutil
import subprocess
import sys
from dataclasses import is_dataclass
from functools import partial
from inspect import Parameter, isfunction, signature
from itertools import pairwise
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest

import otsolve
from otsolve import Stream
from otsolve_client.methods import Methods
from otsolve_proto import generate
from otsolve_proto.operations import OPERATIONS
from otsolve_proto.v1 import service_pb2
from otsolve_proto.wiring import fresh_wiring
from tests.proto import contract

FOLDER = Path(service_pb2.__file__).parent
CHECKOUT = FOLDER.parents[2]
PROTOS = sorted(FOLDER.glob("*.proto"))


def test_nothing_released_is_removed_renumbered_or_retyped():
    assert sorted(contract.released() - contract.current()) == []


def test_the_whole_contract_is_held():
    assert sorted(contract.current() - contract.released()) == [], contract.__doc__


def test_the_stubs_are_fresh():
    for name, text in generate.fresh_stubs().items():
        assert (FOLDER / name).read_text("utf-8") == text, "run make proto"


def test_the_methods_and_exports_are_fresh():
    for path, text in fresh_wiring(CHECKOUT).items():
        assert path.read_text("utf-8") == text, "run make proto"


def test_a_new_operation_needs_only_its_messages_and_its_function(tmp_path):
    for folder in "proto", "client", "solver":
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=lambda *_: ["__pycache__"])
    (tmp_path / "proto/otsolve_proto/v1/novel.proto").write_text(
        'syntax = "proto3";\npackage otsolve.v1;\n'
        "// Which letters are there?\nmessage ListLettersRequest { string word = 1; }\n"
        "message ListLettersResponse { repeated string items = 1; bool complete = 2; }\n"
    )
    (tmp_path / "solver/otsolve/letters.py").write_text(
        "from otsolve.runtime.stream import Stream\n"
        "def list_letters(word: str) -> Stream[str]: return Stream.of(word)\n"
    )
    paths = os.pathsep.join(str(tmp_path / folder) for folder in ("proto", "client", "solver"))
    run = partial(subprocess.run, env=os.environ | {"PYTHONPATH": paths}, cwd=tmp_path, check=True)
    run([sys.executable, "-m", "otsolve_proto.generate"])
    probe = (
        "from otsolve_client import Client; from otsolve_proto.operations import OPERATIONS\n"
        "assert list(Client.list_letters('ab')) == ['a', 'b']\n"
        "new = OPERATIONS['list_letters']; assert new.method.server_streaming and new.result"
    )
    run([sys.executable, "-c", probe])
    before = (FOLDER / "service.proto").read_text("utf-8").splitlines()
    after = (tmp_path / "proto/otsolve_proto/v1/service.proto").read_text("utf-8").splitlines()
    assert [line for line in after if not re.search("letters|novel", line, re.I)] == before


def test_every_type_in_a_result_is_exported():
    def classes(kind):
        if isinstance(kind, type) and kind.__module__.startswith("otsolve") and kind not in seen:
            seen.add(kind)
            for hint in get_type_hints(kind).values() if kind is not otsolve.Tableaux else ():
                classes(hint)
        for part in get_args(kind):
            classes(part)

    seen = set()
    for operation in OPERATIONS.values():
        classes(get_type_hints(operation.function)["return"])
    assert {otsolve.Check, otsolve.Language, otsolve.Estimate} < seen
    assert [kind for kind in seen if getattr(otsolve, kind.__name__, None) is not kind] == []


def test_the_service_reaches_every_file():
    assert {Path(file.name).name for file in contract.files()} == {path.name for path in PROTOS}


def test_calls_answers_and_client_methods_are_the_operations():
    def listed(message):
        return {field.name: (field.number, field.message_type) for field in message.fields}

    calls, answers = listed(service_pb2.Call.DESCRIPTOR), listed(service_pb2.Answer.DESCRIPTOR)
    methods = {name: method for name, method in vars(Methods).items() if name[0] != "_"}
    assert set(calls) == set(answers) - {"failure"} == set(methods) == set(OPERATIONS)
    for name, operation in OPERATIONS.items():
        rpc, number = operation.method, calls[name][0]
        assert (calls[name], answers[name]) == ((number, rpc.input_type), (number, rpc.output_type))
        streams = get_origin(get_type_hints(operation.function)["return"]) is Stream
        assert rpc.server_streaming == streams
        assert getattr(Methods, name) is getattr(otsolve, name)


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_messages_match_their_types(operation):
    assert operation.arguments
    assert operation.result


def _zero_is_not_the_default(kind, message):
    """The scalars in a request that, if left out, would be read as 0 in place of their default."""
    for name, parameter in signature(kind).parameters.items():
        field, hint = message.fields_by_name.get(name), parameter.annotation
        if field and field.message_type:
            for inner in filter(is_dataclass, [hint, *get_args(hint)]):
                yield from _zero_is_not_the_default(inner, field.message_type)
        elif field and parameter.default and parameter.default is not Parameter.empty:
            can_be_unset = field.has_presence or field.is_repeated or field.enum_type
            yield from [] if can_be_unset else [field.full_name]


def test_a_scalar_that_is_left_out_of_a_request_has_the_librarys_default():
    pairs = [(operation.function, operation.method.input_type) for operation in OPERATIONS.values()]
    assert [name for pair in pairs for name in _zero_is_not_the_default(*pair)] == []


@pytest.mark.parametrize("path", PROTOS, ids=lambda path: path.name)
def test_everything_has_a_comment(path):
    lines = [line.strip() for line in path.read_text("utf-8").splitlines()]
    declared = re.compile(r"(message|enum|service|rpc) |[\w<>,. ]+ = \d+")
    bare = [
        line
        for above, line in pairwise(lines)
        if declared.match(line) and not above.startswith("//") and "//" not in line
    ]
    assert bare == []


def test_every_public_name_loads_and_none_is_also_a_subpackage():
    assert not set(otsolve.__all__) & {
        module.name for module in pkgutil.iter_modules(otsolve.__path__)
    }
    for name in otsolve.__all__:
        assert isfunction(value := getattr(otsolve, name)) or isinstance(value, type)
