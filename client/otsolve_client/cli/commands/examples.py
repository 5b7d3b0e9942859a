"""The command that copies out the files which the manual's examples use."""

from pathlib import Path

import click

import otsolve_client
from otsolve.formats.atomic import write_atomically
from otsolve.render.json import to_json
from otsolve.runtime.errors import InputError
from otsolve_client.cli.options import Commands, json_option

commands = Commands()

_PACKAGE = Path(otsolve_client.__file__).parent
_IN_A_WHEEL, _IN_A_CHECKOUT = _PACKAGE / "examples", _PACKAGE.parent.parent / "examples"


@commands.command()
@click.argument("folder", default="examples", type=click.Path(file_okay=False, path_type=Path))
@json_option
def examples(folder: Path, as_json: bool) -> None:
    """Copy the example files into FOLDER, or else into ./examples.

    If a file of the same name is there already and differs, nothing is copied.
    """
    bundled = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    files = sorted(path for path in bundled.rglob("*") if path.is_file())
    copies = {folder / path.relative_to(bundled): path.read_bytes() for path in files}
    for path, content in copies.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path}: a different file is there already (name another folder)")
    for path, content in copies.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    if as_json:
        click.echo(to_json({"folder": str(folder), "files": list(map(str, copies))}))
    else:
        click.echo(f"{folder} has the {len(copies)} example files.")
