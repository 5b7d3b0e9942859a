"""Praat as a judge, where it is installed."""

import shutil
import subprocess

import pytest


def run_praat(folder, *lines):
    """Run a script in a folder, and give the lines that it prints."""
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")
    (script := folder / "script.praat").write_text("\n".join(lines), "utf-8")
    command = ["praat", "--no-pref-files", "--utf8", "--run", script]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
