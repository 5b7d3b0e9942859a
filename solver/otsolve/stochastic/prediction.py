"""What a grammar of Stochastic OT or Noisy HG predicts, and data drawn from it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from otsolve.maxent.optimize.penalty import by_name
from otsolve.model.project import Project
from otsolve.model.results.variation.selection import SimulatedData
from otsolve.model.results.variation.stochastic import StochasticPrediction
from otsolve.model.stochastic import StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.selection.distribution import Distribution
from otsolve.selection.prediction import simulate_data
from otsolve.stochastic.a_priori import Gaps
from otsolve.stochastic.grammar import NoisyGrammar, NoisyTableaux, noisy_tableaux, values_of

_LEAST_ERROR = 1e-12


def predict_stochastic(
    tableaux: Tableaux | Project,
    grammar: StochasticGrammar,
    *,
    error: float | None = None,
    sample: bool = False,
    seed: int = 0,
) -> StochasticPrediction:
    """The probability of each overt form.

    Args:
        tableaux: The candidates, or a project that declares them.
        grammar: It needs a value for every constraint, and must keep any a priori rankings.
        error: The error allowed in a probability. By default that is 10⁻⁶ by quadrature, 0.001 in
            a probit, and 0.003 by sampling.
        sample: In Stochastic OT, sample if a survivor graph is past the limit, and do not refuse.
        seed: For any random points.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> prediction = predict_stochastic(tableaux, StochasticGrammar({"NoCoda": 102, "Max": 100}))
    >>> [(form.output, round(form.predicted, 6)) for form in prediction.predictions]
    [('at', 0.23975), ('a', 0.76025)]
    """
    require(error is None or _LEAST_ERROR <= error < 1, "error", f"between {_LEAST_ERROR:g} and 1")
    return predicted(_set_up(tableaux, grammar, sample, seed), grammar, error, observed_only=False)


def simulate_stochastic(
    tableaux: Tableaux | Project,
    grammar: StochasticGrammar,
    *,
    n: int | None = None,
    sample: bool = False,
    seed: int = 0,
) -> SimulatedData:
    """Draw ``n`` overt forms for each input, by the probabilities of ``predict_stochastic``.

    By default an input gets as many as it has observations, or 100 if the tableaux have no counts.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> simulate_stochastic(tableaux, StochasticGrammar({"NoCoda": 120, "Max": 100})).observations
    (Observation(input='at', output='a', count=100.0, features={}),)
    """
    noisy = _set_up(tableaux, grammar, sample, seed)
    drawn = simulate_data(noisy.tableaux, NoisyGrammar(grammar, noisy), n, seed)
    sampled = (f"The probabilities were sampled, to within {noisy.method.usual_error:g}.",)
    return replace(drawn, notes=noisy.notes + sampled * (noisy.method.name == "sampling"))


def predicted(
    noisy: NoisyTableaux, grammar: StochasticGrammar, error: float | None, observed_only: bool
) -> StochasticPrediction:
    """The prediction for tableaux that are set up, with the parses of all forms or the observed."""
    tableaux, forms, error = noisy.tableaux, noisy.tableaux.forms, error or noisy.method.usual_error
    distribution, reached = noisy.distribution(grammar, error)
    counted = forms.frequencies * (~noisy.impossible | (grammar.slip > 0))
    notes = list(_notes(noisy, distribution, grammar.slip))
    if reached > error:
        notes.append(f"The error is above {error:g}, the most that the method's work allows.")
    return StochasticPrediction(
        values=by_name(tableaux.constraints, values_of(tableaux.constraints, grammar.values)),
        model=grammar.model,
        noise=grammar.sigma,
        variant=grammar.variant,
        slip=grammar.slip,
        log_likelihood=distribution.log_likelihood(counted) if counted.any() else None,
        method=noisy.method.name,
        error=reached,
        impossible=tuple(
            replace(forms.observation(form), row=0)
            for form in np.flatnonzero(noisy.impossible).tolist()
        ),
        predictions=distribution.predictions(),
        parses=distribution.parses(observed_only),
        converged=reached <= error,
        notes=tuple(notes),
    )


def _set_up(
    data: Tableaux | Project, grammar: StochasticGrammar, sample: bool, seed: int
) -> NoisyTableaux:
    values = values_of(data.constraints, grammar.values)
    Gaps(data.constraints, grammar).check(values / grammar.sigma)
    return noisy_tableaux(data, grammar, sample, seed)


def _notes(noisy: NoisyTableaux, distribution: Distribution, slip: float) -> Iterator[str]:
    forms, floor = noisy.tableaux.forms, noisy.method.floor
    yield from noisy.notes
    if count := int(noisy.impossible.sum()):
        never = f"No values give {count:,} of the observed forms"
        if slip:
            yield f"{never}, so {slip:.2%} of all outputs count as slips, picked at random."
        else:
            yield f"{never}, which the log likelihood leaves out."
    rare = (distribution.of_forms <= np.log(2 * floor)) & (forms.frequencies > 0)
    if len(unseen := np.flatnonzero(rare & ~noisy.impossible)):
        first = forms.observation(unseen[0])
        others = f" and {len(unseen) - 1:,} more" if len(unseen) > 1 else ""
        yield (
            f'Observed, but too improbable to compute, and counted as {floor:.0e}: "{first.input}" '
            f'→ "{first.output}"{others}.'
        )
