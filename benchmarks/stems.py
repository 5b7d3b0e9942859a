"""How `ur learn` grows with the words, where changes, deletion and insertion are all free.

    python -m benchmarks.stems [STEMS ...]

The language is made up. It has final devoicing, backness harmony, deletion of a suffix's vowel in
hiatus, and epenthesis into a final cluster. Every stem is heard in six cells.
"""

import argparse
import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.timing import OTSOLVE, run, seconds

SETTINGS = """\
words = "words.csv"
segments = "p t k b d g m n l i e u o"
faithfulness = [
    "Ident(voice)", "Ident(back)", "Ident(back) in root", "Max", "Max in root", "Dep", "Dep / _ #",
]

[features]
sonorant = "m n l i e u o"
voice = "b d g m n l i e u o"
place = { labial = "p b m", coronal = "t d n l", dorsal = "k g" }
nasal = "m n"
height = { high = "i u", mid = "e o" }
back = "u o"

[classes]
V = "i e u o"
C = "[-V]"

[changes]
features = { voice = "[-sonorant]", back = "V" }
delete = "{C, V}"
insert = "i u"

[markedness]
"*FinalVoice" = "[-sonorant +voice] #"
"*VTV" = "V [-voice] V"
"*Hiatus" = "V V"
"*CC#" = "C C #"
NoCoda = "C {C, #}"
Agree = { pattern = "[αback] [-αback]", tier = "V" }
"""

SUFFIXES = {"ACC": "i", "GEN": "en", "PL": "lek", "LOC": "de", "POSS": "m"}
_DEVOICED = str.maketrans("bdg", "ptk")
_BACKED = str.maketrans("ie", "uo")
_VOWELS = "ieuo"


def random_stems(number: int, seed: int = 0) -> dict[str, str]:
    """The UR of each of some stems."""
    random, stems = Random(seed), {}
    for count in range(number):
        vowels, shape = random.choice(["ie", "uo"]), random.choice(["CVC", "CVCV", "CVCVC"])
        sounds = (random.choice(vowels if slot == "V" else "ptkbdgmnl") for slot in shape)
        stems[f"stem{count}"] = "".join(sounds)
    return stems


def pronounced(stem: str, suffix: str = "") -> str:
    """A word, by rule, with a hyphen before its suffix."""
    if not suffix:
        return stem[:-1] + stem[-1].translate(_DEVOICED)
    if stem[-1] in _VOWELS:
        suffix = suffix.lstrip(_VOWELS)
    elif set(suffix).isdisjoint(_VOWELS):
        suffix = f"i{suffix}"
    return f"{stem}-{suffix.translate(_BACKED if stem[1] in 'uo' else {}) or '∅'}"


def write_project(folder: Path, stems: dict[str, str]) -> Path:
    """Write a project with the whole paradigm of each stem, and return its path."""
    lines = ["meaning,form"]
    for meaning, stem in stems.items():
        lines.append(f"{meaning},{pronounced(stem)}")
        lines += (f"{meaning}-{cell},{pronounced(stem, ur)}" for cell, ur in SUFFIXES.items())
    (folder / "words.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (project := folder / "stems.toml").write_text(SETTINGS, encoding="utf-8")
    return project


def main() -> None:
    """Time the command, and count the stems whose one UR is the true one."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("stems", type=int, nargs="*", default=[250, 500, 1000, 2000])
    print("| Stems | Words | Time | Peak memory | Stems right |\n|---|---|---|---|---|")
    for number in parser.parse_args().stems:
        stems = random_stems(number)
        with TemporaryDirectory() as folder:
            command = [OTSOLVE, "ur", "learn", write_project(Path(folder), stems), "--json"]
            printed, time, peak = run(command)
        urs = {
            m["meaning"]: [ur["form"] for ur in m["urs"]] for m in json.loads(printed)["lexicon"]
        }
        right = sum(urs[meaning] == [stem] for meaning, stem in stems.items())
        print(f"| {number:,} | {6 * number:,} | {seconds(time)} | {peak:,} MB | {right:,} |")


if __name__ == "__main__":
    main()
