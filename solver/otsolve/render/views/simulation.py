"""A study as a table, and as plots like Figures 4 and 5 of Bane et al. (2011)."""

from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from otsolve.model.results.simulation import Cell, Mean, Simulation
from otsolve.render.describe import view
from otsolve.render.document import Document, Paragraph, Picture, Table, data_table
from otsolve.render.views.wording import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MEASURES = {
    "grammars": "Grammars",
    "error": "Over/under-generation",
    "displacement": "Displacement",
}
_CONDITIONS = "method", "speakers", "languages", "pairs", "trials", "distinct"


@view
def _(simulation: Simulation) -> Document:
    study, cells = simulation.study, simulation.cells
    summary = f"Means of {counted(study.trials, 'trial')} a cell"
    if not simulation.complete:
        done = sum(cell.trials for cell in cells)
        summary = f"Stopped after {done:,} of {study.size:,} trials. Means so far"
    summary += ", with 95% confidence intervals."
    if study.weights:
        summary += f" The languages' shares are {'/'.join(f'{w:g}' for w in study.weights)}."
    if study.noise:
        summary += f" The rate of slips is {study.noise:.1%}."
    header = ["languages", "pairs", "method", "distinct", *map(str.lower, _MEASURES.values())]
    tables = [
        Table(header, rows, f"{'With' if speakers else 'Without'} speakers", labels=3)
        for speakers in study.conditions
        if (rows := [_row(cell) for cell in cells if cell.speakers == speakers])
    ]
    columns = [f"{measure}{end}" for measure in _MEASURES for end in ("", "_low", "_high")]
    numbers = [
        [getattr(cell, name) for name in _CONDITIONS]
        + [value for measure in _MEASURES for value in vars(getattr(cell, measure)).values()]
        for cell in cells
    ]
    plots = Picture("The three measures, by size of sample", partial(_draw, simulation))
    data = data_table([*_CONDITIONS, *columns], numbers)
    return Document("Simulation", [Paragraph(summary), plots, *tables, data])


def _row(cell: Cell) -> list[str | int | float]:
    measures = (cell.grammars, 2), (cell.error, 3), (cell.displacement, 2)
    means = (_spelled(mean, places, cell.trials) for mean, places in measures)
    return [cell.languages, cell.pairs, cell.method, cell.distinct, *means]


def _spelled(mean: Mean, places: int, trials: int) -> str:
    interval = f" ({mean.low:.{places}f}–{mean.high:.{places}f})" if trials > 1 else ""
    return f"{mean.mean:.{places}f}{interval}"


def _draw(simulation: Simulation, figure: "Figure") -> None:
    study = simulation.study
    panels = list(product(study.conditions, study.methods))
    figure.set_size_inches(1.6 + 2.6 * len(panels), 7.2)
    grid = figure.subplots(len(_MEASURES), len(panels), sharex=True, sharey="row", squeeze=False)
    for column, (speakers, method) in zip(grid.T, panels, strict=True):
        column[0].set_title(f"{method}\n{'with' if speakers else 'without'} speakers", size=10)
        column[-1].set_xlabel("Pairs per language")
        column[-1].locator_params("x", integer=True, min_n_ticks=1)
        for size, (axes, measure) in product(study.languages, zip(column, _MEASURES, strict=True)):
            line = speakers, method, size
            cells = [c for c in simulation.cells if (c.speakers, c.method, c.languages) == line]
            x, means = [cell.pairs for cell in cells], [getattr(cell, measure) for cell in cells]
            [drawn] = axes.plot(x, [mean.mean for mean in means], marker=".", label=str(size))
            lows, highs = [mean.low for mean in means], [mean.high for mean in means]
            axes.vlines(x, lows, highs, color=drawn.get_color(), alpha=0.35, linewidth=3)
    for axes, label in zip(grid[:, 0], _MEASURES.values(), strict=True):
        axes.set_ylabel(label)
        axes.set_ylim(bottom=0)
    figure.legend(
        *grid[0, 0].get_legend_handles_labels(), title="Languages", loc="outside right upper"
    )
