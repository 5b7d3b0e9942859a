"""Learn the 24 languages of Tesar's (2014) Paka system with ``solve_urs``, beside his own learner.

A word is a root and a suffix of one syllable each, which may be stressed or long underlyingly. The
typology is worked out here from the definitions, without otsolve. A language counts as learned if
the URs give its 16 words, and the ranking gives it the same 16 outputs from the rich base.

Run ``python -m benchmarks.paka``. To time brucetesar/odm_sl too, set OTSOLVE_ODL to the command
that runs its ``bin/odl``.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from itertools import permutations, product
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import heading, row, seconds, timed
from otsolve.lexicon.solve.solution import solve_urs
from otsolve.model.project import (
    Changes,
    Faithfulness,
    Markedness,
    Phonology,
    Project,
    Segment,
    Word,
)
from otsolve.model.results.lexicon.ur_solution import UrSolution

PHONOLOGY = Phonology(
    segments=tuple(map(Segment, "pka")),
    classes={"C": "p k", "V": "a"},
    marks={"stress": "ˈV", "long": "Vː"},
    changes=Changes(features={"stress": "", "long": ""}, exactly_one="[+stress]"),
    markedness=(
        Markedness("MainLeft", "# C [-stress]"),
        Markedness("MainRight", "[-stress] #"),
        Markedness("NoLong", "[+long]"),
        Markedness("WSP", "[+long -stress]"),
    ),
    faithfulness=(
        Faithfulness("IdentStress", "Ident(stress)"),
        Faithfulness("IdentLength", "Ident(long)"),
    ),
)


class Syllable(NamedTuple):
    """A root or a suffix."""

    stress: bool
    long: bool

    def spelled(self, onset: str) -> str:
        """As in ``ˈpaː``."""
        return f"{'ˈ' * self.stress}{onset}a{'ː' * self.long}"


Form = tuple[Syllable, ...]
Language = tuple[Form, ...]
"""The output for each input of the base."""

SYLLABLES = [Syllable(*values) for values in product([False, True], repeat=2)]
BASE = list(product(SYLLABLES, repeat=2))


def output(ur: Form, ranking: Sequence[str]) -> Form:
    """The winner. No two candidates tie."""

    def violations(form: Form) -> list[int]:
        marks = {
            "MainLeft": form[1].stress,
            "MainRight": form[0].stress,
            "NoLong": sum(s.long for s in form),
            "WSP": sum(s.long and not s.stress for s in form),
            "IdentStress": sum(a.stress != b.stress for a, b in zip(ur, form, strict=True)),
            "IdentLength": sum(a.long != b.long for a, b in zip(ur, form, strict=True)),
        }
        return [marks[name] for name in ranking]

    return min((form for form in BASE if form[0].stress != form[1].stress), key=violations)


def languages() -> list[Language]:
    """The factorial typology."""
    rankings = permutations(PHONOLOGY.constraints.names)
    return sorted({tuple(output(ur, ranking) for ur in BASE) for ranking in rankings})


def project_of(language: Language) -> Project:
    """The words that a learner hears: four roots, each with four suffixes."""
    glosses = (f"r{root}-S{suffix}" for root, suffix in product(range(1, 5), repeat=2))
    forms = (f"{root.spelled('p')}-{suffix.spelled('k')}" for root, suffix in language)
    return Project(tuple(map(Word, glosses, forms)), PHONOLOGY)


def is_learned(language: Language, solution: UrSolution) -> bool:
    """Whether a solution gives the language, both from its own lexicon and from the rich base."""
    if not (ranking := solution.ranking):
        return False
    urs = {entry.meaning: Syllable("ˈ" in entry.ur, "ː" in entry.ur) for entry in solution.lexicon}
    words = [
        (urs[f"r{root}"], urs[f"S{suffix}"]) for root, suffix in product(range(1, 5), repeat=2)
    ]
    return all(tuple(output(ur, ranking) for ur in inputs) == language for inputs in (words, BASE))


def main() -> int:
    """Print the times, and return an exit status."""
    typology = languages()
    solutions, ours = timed(lambda: [solve_urs(project_of(language)) for language in typology])
    learned = sum(map(is_learned, typology, solutions))
    heading("Learner", "Languages learned", "Time", "Ratio")
    row("`solve_urs`", f"{learned} of {len(typology)}", seconds(ours), 1)
    if peer := os.environ.get("OTSOLVE_ODL"):
        with TemporaryDirectory() as folder:
            command = [*shlex.split(peer), "sl", "--out_dir", folder]
            printed, theirs = timed(lambda: subprocess.check_output(command, text=True))
        count = len(typology) - printed.count("not learned")
        row("odm_sl", f"{count} of {len(typology)}", seconds(theirs), f"{theirs / ours:.1f}")
    return learned < len(typology)


if __name__ == "__main__":
    sys.exit(main())
