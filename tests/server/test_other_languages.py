"""The calls in docs/grpc.md, run as they are written."""

import json
import os
import re
import shutil
import subprocess
import sys
from itertools import zip_longest

import pytest

from otsolve_proto.address import DEFAULT
from tests.running import ROOT
from tests.serving import PATIENCE

BLOCKS = re.findall(
    r"^```(\w+)\n(.*?)^```", (ROOT / "docs/grpc.md").read_text("utf-8"), re.M | re.S
)
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["sh", "-ec"], "js": ["node", "-e"]}
EXAMPLES = [
    pytest.param(*block, *after, id=block[0])
    for block, after in zip_longest(BLOCKS, BLOCKS[1:], fillvalue=("", ""))
    if block[0] in INTERPRETERS
]


def is_missing(language):
    if language == "js":
        probe = ["node", "-e", "require('@grpc/grpc-js'); require('@grpc/proto-loader')"]
        return not shutil.which("node") or subprocess.run(probe, capture_output=True).returncode
    return language == "sh" and not shutil.which("grpcurl")


@pytest.mark.parametrize(("language", "code", "shown_as", "shown"), EXAMPLES)
def test_an_example_works(server, language, code, shown_as, shown):
    if is_missing(language):
        pytest.skip("needs grpcurl on PATH, or node with @grpc's packages on NODE_PATH")
    assert DEFAULT in code
    done = subprocess.run(
        [*INTERPRETERS[language], code.replace(DEFAULT, server.address)],
        cwd=ROOT,
        env=os.environ | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    if shown_as == "json":
        assert json.loads(done.stdout) == json.loads(shown)
    elif shown_as == "text":
        assert done.stdout == shown
