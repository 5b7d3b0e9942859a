"""Running the command line as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from otsolve_client.cli.main import cli

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SCRIPTS = Path(sys.executable).parent


def otsolve(*arguments, input=None):
    """Run a command in this process. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)


def otsolve_json(*arguments, status=0):
    done = otsolve(*arguments, "--json")
    assert done.exit_code == status, done.output
    return json.loads(done.stdout)


def otsolve_process(*arguments, **options):
    """Run the installed script, for what only a whole process shows."""
    command = [SCRIPTS / "otsolve", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def otsolve_capped(*arguments, megabytes=300, **options):
    """Run the script with a cap on its memory. Past the cap it fails, and so does the test.

    The cap is on writable memory, which leaves out the code of libraries, and only Linux has it.
    """
    if sys.platform != "linux":
        pytest.skip("only Linux can cap a process's memory")
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    done = otsolve_process(*arguments, preexec_fn=cap, env=os.environ | one_thread, **options)
    assert done.returncode in range(4), done.stderr
    assert "more memory" not in done.stderr
    assert "Traceback" not in done.stderr
    return done
