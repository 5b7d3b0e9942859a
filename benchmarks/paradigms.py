"""``ur discover`` on textbook problems: the stems against the accepted URs, and hidden cells.

    OTSOLVE_CORPUS=... python -m benchmarks.paradigms [--seeds N] [PART-OF-A-NAME...]
    python -m benchmarks.paradigms --made-up 30

Each problem is solved whole, for its stems, its constraints and its time. It is then solved once
for each seed, with one cell hidden in a quarter of the rows.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple
from unicodedata import normalize

import click

from benchmarks.made_up_paradigms import made_up
from otsolve import Discovery, Paradigms, discover_urs, read_paradigms

Accepts = Callable[[str, str], bool]

_UNSEEN = 100
"""The seed of the first made-up language. The search was developed on lower ones."""


class Score(NamedTuple):
    """The share of stems that are right, and the number of hidden cells that are."""

    stems: float
    right: int
    hidden: int
    markedness: int
    underived: int
    seconds: float


def among(gold: Mapping[str, Iterable[str]]) -> Accepts:
    """A UR is right if it is one of those listed for its meaning, to the last mark."""
    return lambda meaning, ur: ur in [normalize("NFC", listed) for listed in gold[meaning]]


def share_of_stems(table: Paradigms, found: Discovery, accepts: Accepts) -> float:
    """The share of a table's stems whose UR is right."""
    return mean(accepts(entry.meaning, entry.ur) for entry in found.lexicon[: len(table.rows)])


def hide(table: Paradigms, seed: int) -> tuple[Paradigms, dict[tuple[str, str], str]]:
    """The table without one form in a quarter of its rows, and the forms by meaning and cell."""
    random, hidden = Random(seed), {}
    rows = [list(row.forms) for row in table.rows]
    for row in random.sample(range(len(rows)), ceil(len(rows) / 4)):
        given = [cell for cell, form in enumerate(rows[row]) if form]
        spare = [cell for cell in given if sum(bool(other[cell]) for other in rows) > 1]
        if spare and len(given) > 1:
            cell = random.choice(spare)
            hidden[table.rows[row].meaning, table.cells[cell]] = rows[row][cell]
            rows[row][cell] = ""
    left = (replace(row, forms=tuple(forms)) for row, forms in zip(table.rows, rows, strict=True))
    return replace(table, rows=tuple(left)), hidden


def score(table: Paradigms, accepts: Accepts, seeds: int) -> Score:
    """How well one problem is solved."""
    start = time.process_time()
    found = discover_urs(table)
    seconds, outcomes = time.process_time() - start, []
    for seed in range(seeds):
        rest, hidden = hide(table, seed)
        filled = {(cell.meaning, cell.cell): cell.form for cell in discover_urs(rest).filled}
        outcomes += [filled[place] == form for place, form in hidden.items()]
    markedness = len(found.project.constraints.markedness)
    stems = share_of_stems(table, found, accepts)
    return Score(stems, sum(outcomes), len(outcomes), markedness, len(found.exceptions), seconds)


def summary(scores: Sequence[Score]) -> str:
    """The figures for a set of problems."""
    stems, right, hidden, markedness, _, seconds = zip(*scores, strict=True)
    lines = [f"Stems: {mean(stems):.1%}, with {stems.count(1)} of {len(scores)} lexicons whole."]
    if all(hidden):
        each = mean(score.right / score.hidden for score in scores)
        lines.append(f"Hidden cells: {sum(right) / sum(hidden):.1%} of all, {each:.1%} as a mean.")
    lines.append(f"Markedness constraints: median {median(markedness):g}, most {max(markedness)}.")
    lines.append(f"CPU seconds: median {median(seconds):.1f}, most {max(seconds):.1f}.")
    return "\n".join(lines)


def problems(languages: int) -> Iterator[tuple[str, Paradigms, Accepts]]:
    """So many made-up languages or, for none, the corpus if there is one."""
    for seed in range(_UNSEEN, _UNSEEN + languages):
        language = made_up(seed)
        yield f"made-up-{seed}", language.table(), language.accepts
    if not languages and (corpus := os.environ.get("OTSOLVE_CORPUS")):
        folder = Path(corpus, "paradigms")
        for name, gold in sorted(json.loads((folder / "gold.json").read_text("utf-8")).items()):
            yield name, read_paradigms(folder / f"{name}.csv"), among(gold["stems"])


@click.command()
@click.option("--seeds", default=2, help="How many times to hide cells.")
@click.option("--made-up", "languages", default=0, help="Solve so many made-up languages instead.")
@click.argument("names", nargs=-1)
def main(seeds: int, languages: int, names: tuple[str, ...]) -> None:
    """Score every problem, or those whose names have any of NAMES."""
    scores = []
    click.echo(f"{'problem':26}stems  hidden  markedness  underived  seconds")
    for name, table, accepts in problems(languages):
        if not names or any(part in name for part in names):
            scores.append(s := score(table, accepts, seeds))
            cells = f"{s.right}/{s.hidden}"
            figures = f"{s.stems:5.0%}{cells:>8}{s.markedness:12}{s.underived:11}{s.seconds:9.1f}"
            click.echo(f"{name:26}{figures}")
    click.echo(summary(scores) if scores else "Skipped: no problems (set OTSOLVE_CORPUS).")


if __name__ == "__main__":
    main()
