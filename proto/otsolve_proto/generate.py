"""Regenerate what is derived from the .proto files: ``python -m otsolve_proto.generate``."""

import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from otsolve_proto.wiring import fresh_wiring

_ROOT = Path(__file__).parent.parent
_CONTRACT = Path("otsolve_proto", "v1")


def fresh_stubs() -> dict[str, str]:
    """The text that each generated file should have, by name."""
    scripts = Path(sysconfig.get_path("scripts"))
    protos = sorted(path.relative_to(_ROOT) for path in (_ROOT / _CONTRACT).glob("*.proto"))
    service = [_CONTRACT / "service.proto"]
    with TemporaryDirectory() as out:
        for sources, code, hints in (
            (protos, "python", "mypy"),
            (service, "grpc_python", "mypy_grpc"),
        ):
            options = [
                "--proto_path=.",
                f"--plugin=protoc-gen-{hints}={scripts / f'protoc-gen-{hints}'}",
                f"--{code}_out={out}",
                f"--{hints}_out=quiet:{out}",
            ]
            command = [sys.executable, "-m", "grpc_tools.protoc", *options, *map(str, sources)]
            if subprocess.run(command, cwd=_ROOT).returncode:
                raise click.ClickException("the .proto files do not compile")
        return {path.name: path.read_text("utf-8") for path in (out / _CONTRACT).iterdir()}


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if any file is stale.")
def main(check: bool) -> None:
    """Give each operation its RPC, client method and export, and write the Python stubs."""
    _update(fresh_wiring(_ROOT.parent), check)
    folder = _ROOT / _CONTRACT
    stubs = {folder / name: text for name, text in fresh_stubs().items()}
    _update(dict.fromkeys(folder.glob("*_pb2*.py*")) | stubs, check)


def _update(fresh: Mapping[Path, str | None], check: bool) -> None:
    """Give each file its text, or delete it if it has none."""
    for path, text in fresh.items():
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if check:
            raise click.ClickException(f"{path} is stale (run make proto)")
        if text is None:
            path.unlink()
        else:
            path.write_text(text, "utf-8", newline="\n")
        click.echo(path)


if __name__ == "__main__":
    main()
