"""Praat's ranking values and decision strategies, as grammars and from them.

An OTGrammar does not hold the evaluation noise, which Praat asks for at each use and offers as 2.
So values are scaled to suit that noise wherever scaling changes no probability. Elsewhere the noise
is written as a comment, which Praat passes over and this module reads.
"""

import math
import re
from collections.abc import Mapping

from otsolve.formats.praat.reader import parse_values
from otsolve.formats.praat.writer import with_values
from otsolve.model.grammar import Grammar
from otsolve.model.stochastic import CLASSICAL, Framework, NoiseVariant, StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, naming, require, suggestion

_NOISE = 2.0
_STATED_NOISE = re.compile(r"> ! evaluation noise (\d+\.?\d*(?:e[-+]?\d+)?)")
_NOISY: dict[str, tuple[Framework, NoiseVariant]] = {
    "OptimalityTheory": ("ot", CLASSICAL),
    "HarmonicGrammar": ("hg", CLASSICAL),
    "LinearOT": ("hg", NoiseVariant(clip=True)),
    "ExponentialHG": ("hg", NoiseVariant(exponential=True)),
}
_STRATEGIES = *_NOISY, "PositiveHG", "MaximumEntropy", "ExponentialMaximumEntropy"
_OUT_OF_REACH = 6
"""Standard deviations of noise that are drawn once in 10⁹ times."""
_LARGEST_EXPONENT = 700


def parse_strategy(text: str, source: str) -> Grammar | StochasticGrammar:
    """The grammar that an OTGrammar's ranking values are under its decision strategy.

    The two MaxEnt strategies give a MaxEnt grammar, which is Praat's with no evaluation noise.
    """
    strategy, values = parse_values(text, source)
    stated = _STATED_NOISE.search(text)
    with naming(source):
        if strategy not in _STRATEGIES:
            nearest = suggestion(strategy, _STRATEGIES)
            raise InputError(f'Praat has no decision strategy "{strategy}"{nearest}')
        require(all(map(math.isfinite, values.values())), "the ranking values", "finite")
        if strategy == "MaximumEntropy":
            return Grammar(values)
        if strategy == "ExponentialMaximumEntropy":
            small = max(values.values()) < _LARGEST_EXPONENT
            require(small, "exponential ranking values", f"under {_LARGEST_EXPONENT}")
            return Grammar({name: math.exp(value) for name, value in values.items()})
        if strategy == "PositiveHG":
            _require_above_one(values)
            strategy = "HarmonicGrammar"
        model, variant = _NOISY[strategy]
        return StochasticGrammar(values, model, float(stated[1]) if stated else _NOISE, variant)


def to_strategy(
    tableaux: Tableaux, grammar: Grammar | StochasticGrammar
) -> tuple[bytes, tuple[str, ...]]:
    """An OTGrammar with a grammar's output distributions, and what its user must be told."""
    notes = []
    if isinstance(grammar, Grammar):
        strategy, values, noise = "MaximumEntropy", grammar.weights, 0.0
    else:
        strategy, values, noise = _strategy_of(grammar), grammar.values, grammar.sigma
        if noise != _NOISE and not grammar.variant.exponential:
            scale, noise = _NOISE / noise, _NOISE
            values = {name: scale * value for name, value in values.items()}
            notes.append(f"the values are multiplied by {scale:g}, to suit Praat's noise of 2")
        if grammar.slip:
            notes.append(f"Praat cannot hold the slip rate of {grammar.slip:.3g}")
    line = f"<{strategy}>"
    if noise != _NOISE:
        line += f" ! evaluation noise {noise!r}"
        notes.append(f"in Praat, set the evaluation noise to {noise:g}")
    constraints = tableaux.constraints
    by_column = dict(zip(constraints.columns(values, "grammar"), values.values(), strict=True))
    require(len(by_column) == len(constraints), "grammar", "one with a value for every constraint")
    in_order = [float(by_column[column]) for column in range(len(constraints))]
    return with_values(tableaux, in_order, line), tuple(notes)


def _strategy_of(grammar: StochasticGrammar) -> str:
    for strategy, kind in _NOISY.items():
        if kind == (grammar.model, grammar.variant):
            return strategy
    raise InputError("Praat adds noise only to the weights themselves (save this grammar as .json)")


def _require_above_one(values: Mapping[str, float]) -> None:
    """PositiveHG is plain Noisy HG as long as no noisy weight falls to 1."""
    for name, value in values.items():
        if value < 1 + _OUT_OF_REACH * _NOISE:
            raise InputError(
                f'PositiveHG raises the noisy weight of "{name}" to 1, which no variety of '
                "Noisy HG here does (in Praat, choose LinearOT, which raises it to 0)"
            )
