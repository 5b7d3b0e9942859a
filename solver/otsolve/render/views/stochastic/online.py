"""The view of online learning, with its learning curves."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import TYPE_CHECKING

from otsolve.model.results.variation.online import CurvePoint, OnlineLearning
from otsolve.model.stochastic import MODEL_NAMES
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Lazy, Paragraph, Picture, Table
from otsolve.render.views.maxent_plots import observed_against_predicted
from otsolve.render.views.selection import parses_table, predictions_table
from otsolve.render.views.wording import counted, some_of

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LEARNERS = {
    "boersma": "the GLA with Boersma's update",
    "magri": "the GLA with Magri's update",
    "weighted": "the GLA with the weighted update",
    "demotion": "error-driven demotion",
    "perceptron": "the perceptron",
}
_COLOURS, _LINES = 7, ("-", "--", ":")
_LONGEST_LABEL = 24


@view
def _(result: OnlineLearning) -> Document:
    runs, end = result.runs, result.curve[-1]
    noun = "ranking value" if result.model == "ot" else "weight"
    names = sorted(result.values, key=lambda name: -result.values[name])
    columns = {noun: result.values}
    if len(runs) > 1:
        columns = {"best run": result.values, "mean": end.values, "5%": end.low, "95%": end.high}
    rows: list[list[Cell]] = [[name, *(each[name] for each in columns.values())] for name in names]
    blocks: list[Block] = [
        Paragraph(_summary(result)),
        Table(["constraint", *columns], rows, f"{noun.capitalize()}s", main=True),
        _curves(result.curve, noun, len(runs)),
    ]
    if result.impossible:
        forms = some_of([f'"{form.input}" → "{form.output}"' for form in result.impossible])
        blocks.append(Paragraph(f"Observed, but never a winner in this model: {forms}."))
    blocks += map(Paragraph, result.notes)
    if len(runs) > 1:
        ends = Lazy(
            range(len(runs)),
            lambda n: (n + 1, runs[n].log_likelihood, runs[n].errors, runs[n].last_error),
        )
        blocks.append(Table(["run", "log likelihood", "errors", "last error"], ends, "Runs"))
    blocks += [
        predictions_table(result.predictions),
        observed_against_predicted(result.predictions),
        *parses_table(result.parses),
    ]
    return Document("Online learning", blocks)


def _summary(result: OnlineLearning) -> str:
    runs, end = result.runs, result.curve[-1]
    since = result.curve[-2].trials if len(result.curve) > 1 else 0
    likelihood = f"Log likelihood {result.log_likelihood:z,.3f}"
    if len(runs) > 1:
        all_of = [run.log_likelihood for run in runs]
        likelihood += f" in the best run (median {median(all_of):z,.3f}, worst {min(all_of):z,.3f})"
    recent = counted(end.trials - since, "trial")
    errors = f"{100 * end.error_rate:.3g}% of the last {recent} were errors"
    if not end.error_rate:
        last = max(run.last_error for run in runs)
        errors = f"No run erred after trial {last:,}" if last else "No run ever erred"
    model = MODEL_NAMES.get(result.model, "MaxEnt")
    noise = f", noise {result.noise:g}" if result.noise and result.rule != "demotion" else ""
    return (
        f"{likelihood}. {errors}. That is after {counted(len(runs), 'run')} of "
        f"{counted(end.trials, 'trial')} by {_LEARNERS[result.rule]} ({model}{noise})."
    )


def _curves(curve: Sequence[CurvePoint], noun: str, runs: int) -> Picture:
    last = curve[-1].values
    moved = sorted(last, key=lambda name: -abs(last[name] - curve[0].values[name]))
    shown = sorted(moved[: _COLOURS * len(_LINES)], key=lambda name: -last[name])

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(8, max(6, 3 + 0.25 * len(shown)))
        values, errors = figure.subplots(2, sharex=True, height_ratios=[3, 2])
        trials = [point.trials for point in curve]
        lines = {}
        for number, name in enumerate(shown):
            colour, style = f"C{number % _COLOURS}", _LINES[number // _COLOURS]
            low, high = zip(*((point.low[name], point.high[name]) for point in curve), strict=True)
            values.fill_between(trials, low, high, color=colour, alpha=0.12, lw=0)
            [lines[name]] = values.plot(trials, [p.values[name] for p in curve], style, c=colour)
        _legend(values, lines)
        values.set(ylabel=noun, xscale="log")
        [whole] = errors.plot(trials, [p.error_rate for p in curve], c="black", lw=2, zorder=3)
        lines = {"all inputs": whole}
        for name in dict.fromkeys(n for point in curve[::-1] for n in point.input_error_rates):
            rates = [point.input_error_rates.get(name, float("nan")) for point in curve]
            [lines[name]] = errors.plot(trials, rates, lw=1)
        _legend(errors, lines)
        errors.xaxis.set_major_formatter("{x:,.0f}")
        errors.minorticks_off()
        errors.set(xlabel="trials", ylabel="error rate", ylim=(0, None))

    which = "" if len(shown) == len(last) else f" of the {len(shown)} constraints that moved most"
    bands = f", as the mean of {runs:,} runs with their middle 90%" if runs > 1 else ""
    caption = f"Learning curves: the {noun}s{which}{bands}, and the errors on the commonest inputs"
    return Picture(caption, draw)


def _legend(axes: "Axes", lines: Mapping[str, "Artist"]) -> None:
    labels = [name[:_LONGEST_LABEL] + "…" * bool(name[_LONGEST_LABEL:]) for name in lines]
    axes.legend(lines.values(), labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
