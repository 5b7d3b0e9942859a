"""``make bench``: the tables of docs/performance.md."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.operations import time_operations
from benchmarks.ratios import against_baselines, against_peers

_SCALES = ["small", "large", "tenfold"]
_PARTS = [*_SCALES, "baselines", "peers"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--seed", default=secrets.randbelow(10**6), help="[default: a fresh one]")
@click.option("--only", default="", metavar="REGEX", help="Time only these operations.")
@click.option("--corpus", envvar="OTSOLVE_CORPUS", type=click.Path(exists=True, path_type=Path))
@click.option("--peer", "peers", multiple=True, metavar="NAME=COMMAND", help="See ratios.py.")
@click.option("--patience", default=120.0, help="Seconds after which a peer is stopped.")
def main(
    parts: tuple[str, ...],
    seed: int,
    only: str,
    corpus: Path | None,
    peers: tuple[str, ...],
    patience: float,
) -> None:
    """Run these parts of the benchmark, or all of them."""
    if peers and not corpus:
        raise click.UsageError("peers are timed on the corpus (give --corpus)")
    chosen = parts or _PARTS
    print(f"Seed {seed}")
    if scales := [scale for scale, name in enumerate(_SCALES) if name in chosen]:
        time_operations(scales, seed, only, corpus)
    with TemporaryDirectory() as folder:
        if "baselines" in chosen:
            against_baselines(seed, Path(folder), corpus)
        if "peers" in chosen and peers and corpus:
            commands = dict(peer.split("=", 1) for peer in peers)
            against_peers(commands, patience, seed, Path(folder), corpus)


if __name__ == "__main__":
    main()
