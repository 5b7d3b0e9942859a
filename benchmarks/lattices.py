"""Declared systems: ``python -m benchmarks.lattices``."""

import json
import secrets
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

import otsolve
from benchmarks.timing import OTSOLVE, best, heading, row, run, seconds
from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice.paths import paths

CONSONANTS, VOWELS = "p b t d k ɡ f v s z ʃ ʒ x m n ŋ l r j w h ʔ", "a e i o u ɨ y ø"

FREE_SYSTEM = f"""
segments = "{CONSONANTS} {VOWELS}"
faithfulness = [
    "Max", "Max(V)", "Dep", "Dep(C)", "Ident", "Ident(voice)", "Ident(voice) / _ V",
    "Ident(place)", "Ident(back)", "Ident(sonorant consonantal syllabic)",
]

[changes]
features = true
delete = true
insert = true

[markedness]
CodaVoice = "[-son +voice] {{C, #}}"
AgreeVoice = "Agree(voice) of [-son]"
AgreePlace = "[+nasal αplace] [-son -αplace]"
Harmony = {{ pattern = "Agree(back)", tier = "V" }}
Hiatus = "V V"
InitialVowel = "# V"
Triple = "C C C"
FinalCluster = "C C #"
InitialCluster = "# C C"
Lenition = "V [-son -voice -cont] V"
NasalVoiceless = "[+nasal] [-voice]"
Sibilants = "OCP(strident)"
FrontRound = "[+round -back]"
InitialEng = "# ŋ"
Palatalise = "[dorsal] [+high -back]"
"""
"""30 segments and 25 constraints. Any segment may become any other, or be deleted or inserted."""


def free_project(folder: Path, words: int, length: int, seed: int) -> Path:
    """A project file with the mappings that a random ranking gives to random words."""
    random, path = Random(seed), folder / "free.toml"
    kinds = CONSONANTS.split(), VOWELS.split()
    inputs = [
        "".join(random.choice(kinds[random.random() < 0.4]) for _ in range(length))
        for _ in range(words)
    ]
    path.write_text(f"inputs = {json.dumps(inputs)}{FREE_SYSTEM}", "utf-8")
    gen = Generator.of(otsolve.read_project(path))
    order = random.sample(range(len(gen.constraints)), len(gen.constraints))
    winners = (next(paths(gen.lattice_of(typed).optimal(order), 1)) for typed in inputs)
    rows = (f"{x},{gen.spelling.overt(y.text)}" for x, y in zip(inputs, winners, strict=True))
    table = "\n".join(["input,output", *rows])
    path.write_text(f'mappings = """\n{table}\n"""{FREE_SYSTEM}', "utf-8")
    return path


@click.command()
@click.option("--seed", default=secrets.randbelow(10**6), help="[default: a fresh one]")
@click.option("--corpus", envvar="OTSOLVE_CORPUS", type=click.Path(exists=True, path_type=Path))
def main(seed: int, corpus: Path | None) -> None:
    """Time questions about projects, in the library and as commands."""
    print(f"Seed {seed}")
    heading("Operation", "Mappings", "Segments in each", "Library", "CLI", "CLI memory")
    sizes = [("check", 1000, 12), ("check", 100, 12), ("check", 100, 120), ("basis", 100, 12)]
    with TemporaryDirectory() as folder:
        for name, words, length in sizes:
            path = free_project(Path(folder), words, length, seed)
            printed, time, peak = run([OTSOLVE, name, path, "--json"])
            assert json.loads(printed)["consistent"]
            own = best(getattr(otsolve, name), otsolve.read_project(path))
            row(f"`{name}`", f"{words:,}", length, seconds(own), seconds(time), f"{peak} MB")
    if corpus:
        heading("The stress typology, read from", "Library", "CLI")
        readers = {
            "examples/stress.toml": otsolve.read_project,
            str(corpus / "praat/stress.OTGrammar"): otsolve.read,
        }
        for file, read in readers.items():
            own = best(lambda read=read, file=file: list(otsolve.typology(read(file))))
            row(Path(file).name, seconds(own), seconds(run([OTSOLVE, "typology", file])[1]))


if __name__ == "__main__":
    main()
