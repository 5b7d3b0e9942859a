"""Random tableaux, and the definitions of Stochastic OT and Noisy HG run by brute force."""

import numpy as np

from otsolve import Constraints, NoiseVariant, StochasticGrammar, Tableaux

VARIANTS = {
    "classical": NoiseVariant(),
    "clipped": NoiseVariant(clip=True),
    "exponential": NoiseVariant(exponential=True),
    "after": NoiseVariant(after_multiplying=True),
    "after, clipped": NoiseVariant(after_multiplying=True, clip=True),
    "after, zeros, clipped": NoiseVariant(after_multiplying=True, zero_cells=True, clip=True),
    "cells": NoiseVariant(site="cells"),
    "cells, clipped": NoiseVariant(site="cells", clip=True),
    "cells, exponential": NoiseVariant(site="cells", exponential=True),
    "cells, after": NoiseVariant(site="cells", after_multiplying=True),
    "cells, after, zeros": NoiseVariant(site="cells", after_multiplying=True, zero_cells=True),
    "cells, after, clipped": NoiseVariant(site="cells", after_multiplying=True, clip=True),
    "candidates": NoiseVariant(site="candidates"),
}


def random_tableaux(seed, sizes=(1, 2, 3, 5, 7, 7), constraints=5, hidden=True):
    """With ties and, if asked, with a form of two parses in each of the larger tableaux."""
    random, starts = np.random.default_rng(seed), np.cumsum([0, *sizes])
    marks = random.poisson(0.8, (starts[-1], constraints)).astype(float)
    outputs = [f"o{row}" for size in sizes for row in range(size)]
    for start, size in zip(starts, sizes, strict=False):
        if size > 4 and hidden:
            marks[start + 1], outputs[start + 3] = marks[start], "o2"
    names = Constraints(tuple(f"C{c}" for c in range(constraints)))
    inputs = tuple(f"i{t}" for t in range(len(sizes)))
    return Tableaux(names, inputs, starts, tuple(outputs), marks, np.zeros(starts[-1]))


def random_grammar(tableaux, seed, model="ot", variant=VARIANTS["classical"]):
    random, size = np.random.default_rng(seed), len(tableaux.constraints)
    values = random.normal(100, 2.5, size) if model == "ot" else random.uniform(0, 2.5, size)
    noise = 0.6 if variant.exponential else None
    return StochasticGrammar(
        dict(zip(tableaux.constraints, values, strict=True)), model, noise, variant
    )


def brute_force(tableaux, grammar, samples=40_000):
    """The share of evaluations that each form wins."""
    random, values = np.random.default_rng(1), np.array(list(grammar.values.values()))
    shares = []
    for span in tableaux.spans:
        marks = tableaux.dense[span.start : span.stop]
        if grammar.model == "ot":
            order = np.argsort(-random.normal(values, grammar.noise, (samples, len(values))))
            won = np.ones((samples, len(marks)), bool)
            for columns in order.T:
                left = np.where(won, marks.T[columns], np.inf)
                won = left == left.min(axis=1, keepdims=True)
        else:
            penalties = _penalties(marks, values, grammar, random, samples)
            won = np.isclose(penalties, penalties.min(axis=1, keepdims=True), rtol=0, atol=1e-9)
        shares += list((won / won.sum(axis=1, keepdims=True)).mean(axis=0))
    return np.bincount(tableaux.forms.of, shares)


def _penalties(marks, values, grammar, random, samples):
    variant = grammar.variant
    if variant.site == "candidates":
        return marks @ values + random.normal(0, grammar.noise, (samples, len(marks)))
    rows = len(marks) if variant.site == "cells" else 1
    noise = random.normal(0, grammar.noise, (samples, rows, len(values)))
    if variant.after_multiplying:
        cells = marks * values + noise * ((marks > 0) | variant.zero_cells)
    else:
        cells = marks * (np.exp(values + noise) if variant.exponential else values + noise)
    if variant.clip:
        cells = np.where(marks > 0, np.maximum(cells, 0), cells)
    return cells.sum(axis=2)


def probabilities(result):
    return np.array([form.predicted for form in result.predictions])


def assert_within_sampling_error(found, counted, samples, error=0.0):
    spread = np.sqrt(np.maximum(found, counted) * (1 - np.minimum(found, counted)) / samples)
    assert (np.abs(found - counted) <= 4.5 * spread + error + 1e-9).all()
