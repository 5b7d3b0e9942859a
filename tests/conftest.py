import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files, which belong to their authors and are not in the repository."""
    if not (folder := os.environ.get("OTSOLVE_CORPUS")):
        pytest.skip("OTSOLVE_CORPUS is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def unwrapped(monkeypatch):
    """Text is set as for a pipe, whatever the width of the terminal that runs the tests."""
    monkeypatch.setenv("COLUMNS", "0")
