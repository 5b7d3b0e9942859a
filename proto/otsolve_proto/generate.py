"""Regenerate the committed stubs from the .proto files: ``python -m otsolve_proto.generate``."""

import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import click

_ROOT = Path(__file__).parent.parent
_CONTRACT = Path("otsolve_proto", "v1")


def fresh_stubs() -> dict[str, str]:
    """The text that each generated file should have, by name."""
    scripts = Path(sysconfig.get_path("scripts"))
    protos = sorted(path.relative_to(_ROOT) for path in (_ROOT / _CONTRACT).glob("*.proto"))
    services = [path for path in protos if path.stem == "service"]
    with TemporaryDirectory() as out:
        for sources, code, hints in (
            (protos, "python", "mypy"),
            (services, "grpc_python", "mypy_grpc"),
        ):
            options = [
                "--proto_path=.",
                f"--plugin=protoc-gen-{hints}={scripts / f'protoc-gen-{hints}'}",
                f"--{code}_out={out}",
                f"--{hints}_out=quiet:{out}",
            ]
            command = [sys.executable, "-m", "grpc_tools.protoc", *options, *map(str, sources)]
            if sources and subprocess.run(command, cwd=_ROOT).returncode:
                raise click.ClickException("the .proto files do not compile")
        return {path.name: path.read_text("utf-8") for path in (out / _CONTRACT).iterdir()}


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if any stub is stale.")
def main(check: bool) -> None:
    """Write the Python stubs of the .proto files."""
    folder, fresh = _ROOT / _CONTRACT, fresh_stubs()
    present = {path.name: path.read_text("utf-8") for path in folder.glob("*_pb2*.py*")}
    stale = sorted(name for name in fresh | present if fresh.get(name) != present.get(name))
    if check and stale:
        raise click.ClickException(f"stale stubs: {', '.join(stale)} (run make proto)")
    for name in stale:
        if name in fresh:
            (folder / name).write_text(fresh[name], "utf-8", newline="\n")
        else:
            (folder / name).unlink()
        click.echo(_CONTRACT / name)


if __name__ == "__main__":
    main()
