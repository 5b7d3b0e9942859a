"""The structure of Tesar and Smolensky's 4,013 stress languages, against their typology.

Each job is timed in the library, on tableaux that are already generated. Its peak memory is that
of the whole command.
"""

from pathlib import Path

import click

import otsolve
from benchmarks.timing import OTSOLVE, heading, row, run, seconds, timed

_PROJECT = Path(__file__).parent.parent / "examples" / "stress.toml"
_JOBS = {
    "typology": lambda data: f"{len(list(otsolve.typology(data))):,} languages",
    "typohedron": lambda data: f"{len(otsolve.typohedron(data).edges):,} borders",
    "moat": lambda data: f"{len(otsolve.moat(data).orders)} orders",
    "support --limit 1": lambda data: f"{len(next(otsolve.support(data)))} inputs",
}


@click.command()
@click.argument("file", default=_PROJECT, type=click.Path(exists=True, path_type=Path))
def main(file: Path) -> None:
    """Time the typohedron, the MOAT and a smallest support of a project or of tableaux."""
    if file.suffix == ".toml":
        tableaux = otsolve.generate_tableaux(otsolve.read_project(file))
    else:
        tableaux = otsolve.read_tableaux(file)
    heading(file.name, "Answer", "Time", "Against the typology", "Peak memory")
    times = []
    for command, job in _JOBS.items():
        answer, time = timed(job, tableaux)
        times.append(time)
        *_, peak = run([OTSOLVE, *command.split(), file])
        row(f"`{command}`", answer, seconds(time), f"{time / times[0]:.1f}×", f"{peak} MB")


if __name__ == "__main__":
    main()
