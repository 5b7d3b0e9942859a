"""Projects from a few lines of TOML."""

from pathlib import Path
from tempfile import TemporaryDirectory

import otsolve


def project(text):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "p.toml")).write_text(text, "utf-8")
        return otsolve.read_project(path)


def marks(text):
    """The violations of every candidate of the first input, by its label."""
    tableau = otsolve.generate_tableaux(project(text), candidates="all")[0]
    return {c.hidden or c.output: tuple(map(int, c.violations)) for c in tableau.candidates}
