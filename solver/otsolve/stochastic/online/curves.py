"""Running a learner many times, and keeping its learning curves."""

from collections.abc import Iterator

import numpy as np

from otsolve.maxent.optimize.penalty import by_name
from otsolve.model.results.variation.online import CurvePoint
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.stochastic.online.runs import Runs, Training

_POINTS, _FIRST = 40, 10
_INPUTS_FOLLOWED, _LEAST_HEARD = 7, 20
_GROUP, _GROUP_CELLS = 128, 1 << 14
"""The most runs that advance together, and the violations in one trial of them all."""


class Course:
    """The course of some runs, noted at trials that are spaced evenly on a logarithmic scale.

    Attributes:
        values: Points by constraints by runs.
        errors, last_errors: For each run, how many trials were errors, and the last that was.
    """

    def __init__(self, training: Training, runs: int, seed: int) -> None:
        total = int(training.ends[-1])
        spaced = np.geomspace(_FIRST, total, _POINTS)[:-1].astype(np.int64) // _FIRST * _FIRST
        self._stops = np.union1d(spaced.clip(_FIRST, total), total).tolist()
        shape = len(self._stops), len(training.start), runs
        enforce("results", runs * len(training.start), "the table of values", "use fewer runs")
        enforce("cells", int(np.prod(shape)), "the learning curves", "use fewer runs")
        self.values = np.empty(shape)
        self.errors, self.last_errors = np.zeros((2, runs), np.int64)
        self._heard, self._missed = np.zeros((2, len(self._stops), len(training.shares)), np.int64)
        size = min(_GROUP, 1 + _GROUP_CELLS // training.evaluation.cells)
        for numbers in np.array_split(np.arange(runs), -(-runs // size)):
            group = Runs(training, [np.random.default_rng([seed, n]) for n in numbers])
            for done in self._follow(group, slice(numbers[0], numbers[-1] + 1)):
                report("trials", int(numbers[0]) * total + len(numbers) * done, runs * total)
        require(np.isfinite(self.values).all(), "plasticity", "small enough to keep values finite")

    def points(self, tableaux: Tableaux) -> Iterator[CurvePoint]:
        """The learning curve, given the tableaux whose observed forms were the data."""
        forms, constraints = tableaux.forms, tableaux.constraints
        observed = np.flatnonzero(forms.frequencies)
        names = np.array(tableaux.inputs, object)[forms.tableau[observed]]
        labels, first, label_of = np.unique(names, return_index=True, return_inverse=True)
        commonest = np.lexsort((first, -np.bincount(label_of, forms.frequencies[observed])))
        for point, trials in enumerate(self._stops):
            heard, missed = (np.bincount(label_of, n[point]) for n in (self._heard, self._missed))
            followed = [i for i in commonest[:_INPUTS_FOLLOWED] if heard[i] >= _LEAST_HEARD]
            values = self.values[point]
            summaries = values.mean(axis=1), *np.quantile(values, [0.05, 0.95], axis=1)
            yield CurvePoint(
                trials,
                float(missed.sum() / heard.sum()),
                {labels[i]: float(missed[i] / heard[i]) for i in followed},
                *(by_name(constraints, summary) for summary in summaries),
            )

    def _follow(self, group: Runs, runs: slice) -> Iterator[int]:
        """Take a group of runs to the end, giving the number of trials as they go."""
        size = self._heard.shape[1]
        for point, stop in enumerate(self._stops):
            for data, errors in group.until(stop):
                self._heard[point] += np.bincount(data.ravel(), minlength=size)
                self._missed[point] += np.bincount(data[errors], minlength=size)
                counts, last = errors.sum(axis=1), group.done - errors[:, ::-1].argmax(axis=1)
                self.errors[runs] += counts
                np.copyto(self.last_errors[runs], last, where=counts > 0)
                yield group.done
            self.values[point, :, runs] = group.values
