"""A made-up language of any size, for learning URs.

It has final devoicing and backness harmony. Roots are CVC or CVCVC and are heard bare and with
suffixes, so a root that ends in a voiced stop has two allomorphs, as every suffix does. Frequencies
follow Zipf's law. Run this file to write the project into a folder.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from otsolve.formats.project.reader import read_project
from otsolve.model.project import Project

SETTINGS = """\
words = "words.csv"
segments = "p t k b d g m n l i e u o"
faithfulness = ["Ident(voice)", "Ident(back)"]

[features]
sonorant = "m n l i e u o"
voice = "b d g m n l i e u o"
place = { labial = "p b m", coronal = "t d n l", dorsal = "k g" }
nasal = "m n"
height = { high = "i u", mid = "e o" }
back = "u o"

[classes]
V = "i e u o"

[changes]
features = { voice = "[-sonorant]", back = "V" }

[markedness]
"*CodaVoice" = "[-sonorant +voice] #"
"*VTV" = "V [-voice] V"
"*Voice" = "[-sonorant +voice]"
"*Back" = "[+back]"
Agree = { pattern = "[αback] [-αback]", tier = "V" }
"""

_CONSONANTS = "ptkbdgmnl"
_DEVOICED = str.maketrans("bdg", "ptk")
_BACKED = str.maketrans("ie", "uo")


def write_lexicon(folder: Path, morphemes: int = 1000, words: int = 5000, seed: int = 0) -> Path:
    """Write a project with exactly this many morphemes and words, and return its path."""
    random = Random(seed)
    suffixes = [
        random.choice("ie") + random.choice(["", *"ptkmnl"])
        for _ in range(max(morphemes // 50, -(-2 * words // morphemes)))
    ]
    roots = [_root(random) for _ in range(morphemes - len(suffixes))]
    pairs: set[tuple[int, int | None]] = {(root, None) for root in range(len(roots))}
    pairs |= {(random.randrange(len(roots)), suffix) for suffix in range(len(suffixes))}
    if not len(pairs) <= words <= len(roots) * (len(suffixes) + 1):
        raise ValueError(f"{morphemes} morphemes cannot make {words} words")
    while len(pairs) < words:
        pairs.add((random.randrange(len(roots)), random.randrange(len(suffixes))))
    ranks = random.sample(range(1, words + 1), words)
    lines = ["meaning,form,frequency"]
    for (root, suffix), rank in zip(sorted(pairs, key=str), ranks, strict=True):
        meaning, form = f"root{root}", roots[root]
        if suffix is None:
            form = form[:-1] + form[-1].translate(_DEVOICED)
        else:
            harmony = _BACKED if form[-2] in "uo" else {}
            meaning, form = f"{meaning}-S{suffix}", f"{form}-{suffixes[suffix].translate(harmony)}"
        lines.append(f"{meaning},{form},{1 + 50_000 // rank}")
    (folder / "words.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (project := folder / "lexicon.toml").write_text(SETTINGS, encoding="utf-8")
    return project


def lexicon_project(morphemes: int = 1000, words: int = 5000, seed: int = 0) -> Project:
    """The same project, as data."""
    with TemporaryDirectory() as folder:
        return read_project(write_lexicon(Path(folder), morphemes, words, seed))


def _root(random: Random) -> str:
    vowels = random.choice(["ie", "uo"])
    shape = random.choice(["CVC", "CVCVC"])
    return "".join(random.choice(_CONSONANTS if slot == "C" else vowels) for slot in shape)


if __name__ == "__main__":
    print(write_lexicon(Path(sys.argv[1]), *map(int, sys.argv[2:])))
