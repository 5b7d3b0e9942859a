"""Choosing a variety of Noisy HG, when none is named.

Praat's HarmonicGrammar lets the noise make a weight negative, and OTSoft clips it at zero. The two
have the same parameters, and either can fit real data much the better, so both are tried.
"""

from dataclasses import replace

import numpy as np

from otsolve.model.project import Project
from otsolve.model.stochastic import NoiseVariant
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import LimitError
from otsolve.selection.frequencies import shares
from otsolve.stochastic.learner import FitSettings, StochasticLearner

_CLEARLY = 2.0
"""The log likelihood that clipping must gain. Chance gives that about once in forty at most."""


def learner_for(data: Tableaux | Project, settings: FitSettings) -> StochasticLearner:
    """The learner that the settings ask for, with a note of any choice that was made for them."""
    if settings.model != "hg" or settings.variant is not None:
        return StochasticLearner(data, settings)
    clipped = StochasticLearner(data, replace(settings, variant=NoiseVariant(clip=True)))
    try:
        classical = StochasticLearner(data, settings)
    except LimitError:
        clipped.notes += ("Weights are clipped at 0: without that, too many candidates could win.",)
        return clipped
    if (gain := _gain(classical, clipped)) > _CLEARLY:
        clipped.notes += (
            f"Weights are clipped at 0, which raises the log likelihood by about {gain:,.0f} "
            "over classical Noisy HG (for that, use --no-clip).",
        )
        return clipped
    classical.notes += ("Clipping the weights at 0 (--clip) does not fit clearly better.",)
    return classical


def _gain(classical: StochasticLearner, clipped: StochasticLearner) -> float:
    """What clipping gains from the classical optimum, or 0 as soon as that is seen to be little."""
    fitted, counts = classical.best(), classical.sample.forms.frequencies
    perfect = counts[counts > 0] @ np.log(shares(classical.sample)[counts > 0])
    if perfect - fitted.log_likelihood <= _CLEARLY:
        return 0
    near = np.array(list(fitted.grammar.weights.values())) / classical.settings.kind.sigma
    rough = clipped.rough(clipped.sample.forms.frequencies, near).point
    if -rough.loss.value <= fitted.log_likelihood:
        return 0
    clipped.start = rough.weights
    return clipped.best().log_likelihood - fitted.log_likelihood
