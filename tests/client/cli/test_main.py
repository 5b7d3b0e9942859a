"""Finding and starting a command."""

import subprocess
import sys

from otsolve_client.cli import main
from tests.running import otsolve


def test_a_small_command_loads_no_other_subject():
    script = (
        "import sys; from otsolve_client.cli.main import cli\n"
        "try: cli(['check', '--erc', 'WL'])\n"
        "finally: print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert not {b"otsolve.maxent", b"otsolve.mixture", b"scipy"} & set(done.stdout.split())


def test_a_mistyped_command_gets_the_nearest():
    assert 'did you mean "t-order"' in otsolve("torder").stderr


def test_a_starred_constraint_is_no_pattern_of_file_names_on_windows(monkeypatch):
    calls = []
    monkeypatch.setattr(main, "cli", lambda **settings: calls.append(settings))
    monkeypatch.setattr("os.environ", {})
    monkeypatch.setattr("sys.stdout", None)
    monkeypatch.setattr("sys.stderr", None)
    main.main()
    assert calls == [{"windows_expand_args": False}]
