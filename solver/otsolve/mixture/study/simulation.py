"""The Monte Carlo study of Bane, Kirby, Riggle and Sylak (2011), section 3.3.

Targets are the languages of uniformly random rankings, and inputs are drawn uniformly, with
replacement. A trial depends only on the seed and on its own coordinates, so it comes out the same
on any machine and in any study that includes it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator, default_rng

from otsolve.mixture.categorical import by_betweenness, by_likelihood
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar, ParseTable
from otsolve.mixture.learn import MAX_GRAMMARS
from otsolve.mixture.study.measures import displacement, generation_error, outputs
from otsolve.model.project import Project
from otsolve.model.results.mixture import Method
from otsolve.model.results.simulation import Cell, Mean, Simulation, Study, Trial
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce
from otsolve.runtime.parallel import run_all
from otsolve.runtime.stream import Stream
from otsolve.typologies.declared import contender_tableaux

_PUBLISHED = Study()
_RESAMPLES = 2000


def simulate(tableaux: Tableaux | Project, study: Study = _PUBLISHED) -> Simulation:
    """Run a whole study, and give the mean of each measure in each cell.

    >>> from otsolve.typologies.syllables import generate_syllables
    >>> study = Study(languages=(2,), pairs=(30,), trials=3, speakers="without")
    >>> [cell.method for cell in simulate(generate_syllables(length=3), study).cells]
    ['likelihood', 'betweenness']
    """
    return summarize_trials(study, run_trials(tableaux, study))


def run_trials(
    tableaux: Tableaux | Project, study: Study = _PUBLISHED, *, start: int = 0
) -> Stream[Trial]:
    """The trials of a study in a fixed order, after the first ``start``.

    The order goes round the cells, so a study that is cut short has some trials of each.

    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> next(run_trials(tableaux, start=1))
    Trial(method='betweenness', speakers=False, languages=1, pairs=2, number=0, distinct=1, ...)
    """
    tableaux = contender_tableaux(tableaux)
    require(0 <= start <= study.size, "start", f"from 0 to the {study.size} trials of the study")
    if "betweenness" not in study.methods and not start:  # a study that has begun can be finished
        for name, given in ("weighted", study.weighted), ("min_cluster", study.min_cluster != 1):
            require(not given, name, "left out, since the likelihood method has no use for it")
    enforce("results", study.size, "the study")
    enforce("results", study.languages[-1] * study.pairs[-1], "a sample")
    table = ParseTable(tableaux)
    enforce("cells", study.languages[-1] ** 2 * len(table.forms), "the table of agreements")
    return Stream.of(run_all(partial(_trial, table, study), range(start, study.size), "trials"))


def summarize_trials(study: Study, trials: Iterable[Trial]) -> Simulation:
    """Gather trials into cells, with percentile bootstrap intervals.

    >>> trials = [Trial("likelihood", False, 2, 30, n, 2, 2, n / 10, 0.0) for n in (0, 1)]
    >>> summarize_trials(Study(), trials).cells[0].error
    Mean(mean=0.05, low=0.0, high=0.1)
    """
    cells = defaultdict[tuple[Method, bool, int, int], list[Trial]](list)
    for trial in trials:
        cells[trial.method, trial.speakers, trial.languages, trial.pairs].append(trial)
    summaries = tuple(
        Cell(*conditions, len(own), sum(trial.distinct for trial in own) / len(own), *_means(own))
        for conditions, own in cells.items()
    )
    return Simulation(study, summaries, sum(cell.trials for cell in summaries) == study.size)


def _means(trials: Sequence[Trial]) -> tuple[Mean, Mean, Mean]:
    values = np.array([(trial.grammars, trial.error, trial.displacement) for trial in trials]).T
    random, n = default_rng(0), len(trials)
    batches = (random.integers(n, size=(50, n)) for _ in range(_RESAMPLES // 50))
    means = np.hstack([values[:, resamples].mean(axis=2) for resamples in batches])
    rows = np.vstack([values.mean(axis=1), np.quantile(means, [0.025, 0.975], axis=1)]).T.tolist()
    return Mean(*rows[0]), Mean(*rows[1]), Mean(*rows[2])


def _trial(table: ParseTable, study: Study, position: int) -> Trial:
    shape = study.trials, *map(len, (study.conditions, study.languages, study.pairs, study.methods))
    number, s, l, p, m = map(int, np.unravel_index(position, shape))
    speakers, size, pairs = study.conditions[s], study.languages[l], study.pairs[p]
    random = default_rng([study.seed % (1 << 64), size, number])
    targets = list(map(table.grammar, table.random_orders(size, random).tolist()))
    sample, seed = _draw(table, targets, pairs, study, random), int(random.integers(1 << 62))
    features = sample.names if speakers else ()
    if study.methods[m] == "likelihood":
        found = by_likelihood(sample, seed, features, None, MAX_GRAMMARS)
    else:
        found = by_betweenness(sample, seed, features, study.weighted, study.min_cluster)
    wanted, learned = outputs(table, targets), outputs(table, found.grammars)
    distinct = len({language.tobytes() for language in wanted})
    measures = generation_error(table, wanted, learned), displacement(table, wanted, learned)
    return Trial(study.methods[m], speakers, size, pairs, number, distinct, len(learned), *measures)


def _draw(
    table: ParseTable, targets: Sequence[OtGrammar], pairs: int, study: Study, random: Generator
) -> SampleCounts:
    """A sample of ``pairs`` for each target on average, with a speaker for each target."""
    shares = np.cumsum([0, *(study.weights or [1] * len(targets))])
    sizes = np.diff(np.round(shares / shares[-1] * pairs * len(targets)).astype(int))
    forms = table.forms
    slips, drawn = study.noise / np.diff(forms.starts)[forms.tableau], []
    for target, size in zip(targets, sizes, strict=True):
        chances = (1 - study.noise) * table.chances(target) + slips
        drawn.append(random.choice(len(forms), size, p=chances / chances.sum()))
    speakers = [(("speaker", str(k + 1)),) for k in np.arange(len(targets)).repeat(sizes).tolist()]
    return SampleCounts.tally(table, np.concatenate(drawn), np.ones(len(speakers)), speakers)
