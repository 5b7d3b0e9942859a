"""Running the command line as a user would."""

import json
import subprocess
import sys
from pathlib import Path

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
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
