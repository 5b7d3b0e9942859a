"""Comparing models of the same data, by information criteria and likelihood-ratio tests.

One model is nested in another if every setting of its weights is open to the other too. Twice the
difference in their log likelihoods is then referred to χ² (Wilks 1938).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, permutations

import numpy as np

from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.penalty import Penalty
from otsolve.maxent.search import RESTARTS
from otsolve.maxent.uncertainty import are_counts, criteria
from otsolve.model.grammar import MaxentModel
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.model.results.maxent import MaxentFit
from otsolve.model.results.selection import ModelComparison, ModelScore, RatioTest
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce
from otsolve.runtime.parallel import run_all

FULL = "full"
_ABSENT = (0.0, 0.0)


def compare_maxent(
    models: Sequence[MaxentModel], *, restarts: int = RESTARTS, seed: int = 0
) -> ModelComparison:
    """Fit and score several models of the same counts, and test every nested pair.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> heard = tableaux.with_frequencies(np.array([10, 30]))
    >>> null = MaxentModel("null", heard, Prior(fixed={"NoCoda": 0}))
    >>> [test] = compare_maxent([MaxentModel("coda", heard), null]).tests
    >>> test.smaller, round(test.statistic, 2), round(test.p_value, 4)
    ('null', 10.46, 0.0012)
    """
    require(len(models) > 1, "models", "a list of at least two models")
    for name, times in Counter(model.name for model in models).items():
        require(times == 1, "models", f'a list with only one model called "{name}"')
    first = _observed(models[0].tableaux)
    for model in models[1:]:
        if (other := _observed(model.tableaux)) != first:
            label, output = min((first - other) + (other - first))
            raise InputError(
                f'"{models[0].name}" and "{model.name}" differ in how often "{label}" → "{output}" '
                "was observed (compare models of the same data)",
                "models",
            )
    return _compare(models, permutations(range(len(models)), 2), restarts, seed)


def drop_one_maxent(
    tableaux: Tableaux, prior: Prior = DEFAULT_PRIOR, *, restarts: int = RESTARTS, seed: int = 0
) -> ModelComparison:
    """Test each fitted constraint, by refitting the rest without it.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Dep"], {"at": {"at": [1, 0], "a": [0, 0]}})
    >>> tests = drop_one_maxent(tableaux.with_frequencies(np.array([10, 30]))).tests
    >>> [(test.smaller, round(test.p_value, 3)) for test in tests]
    [('without NoCoda', 0.001), ('without Dep', 1.0)]
    """
    fitted = list(compress(tableaux.constraints, Penalty.of(prior, tableaux.constraints).fitted))
    enforce("results", len(fitted) * len(tableaux.constraints), "the table of refitted weights")
    full = MaxentModel(FULL, tableaux, prior)
    models = [full, *(without(full, [name]) for name in fitted)]
    return _compare(models, [(small, 0) for small in range(1, len(models))], restarts, seed)


def without(model: MaxentModel, names: Sequence[str]) -> MaxentModel:
    """The same model with some constraints left out, and named for that."""
    constraints = model.tableaux.constraints
    dropped = constraints.columns(names, "without")
    fixed = {constraints.index(name, "fixed"): w for name, w in model.prior.fixed.items()}
    fixed |= dict.fromkeys(dropped, 0)
    prior = replace(model.prior, fixed={constraints.names[c]: w for c, w in fixed.items()})
    return MaxentModel(f"without {', '.join(constraints.ranking(dropped))}", model.tableaux, prior)


def _compare(
    models: Sequence[MaxentModel], pairs: Iterable[tuple[int, int]], restarts: int, seed: int
) -> ModelComparison:
    if not all(are_counts(model.tableaux.forms.frequencies) for model in models):
        raise InputError(
            "comparing models needs the size of the sample, but the frequencies are not whole "
            "numbers (give counts, or cross-validate instead)",
            "frequencies",
        )
    ranges = list(map(_ranges, models))
    fits = list(run_all(partial(_fit, restarts, seed), models, "fits"))
    scores = [criteria(fit.log_likelihood, fit.parameters, fit.observations) for fit in fits]
    aics = np.array([aic for aic, _, _ in scores])
    support = np.exp((aics.min() - aics) / 2)
    scored = [
        ModelScore(model.name, fit.weights, fit.parameters, fit.log_likelihood, *score, share)
        for model, fit, score, share in zip(
            models, fits, scores, (support / support.sum()).tolist(), strict=True
        )
    ]
    tests = tuple(
        _test(scored[small], scored[large], ranges[small], ranges[large])
        for small, large in pairs
        if fits[small].parameters < fits[large].parameters
        and _within(ranges[small], ranges[large])
        and _same_violations(models[small].tableaux, models[large].tableaux)
    )
    return ModelComparison(
        converged=all(fit.converged for fit in fits),
        notes=_notes(models, fits),
        observations=fits[0].observations,
        models=tuple(scored),
        tests=tests,
    )


def _fit(restarts: int, seed: int, model: MaxentModel) -> MaxentFit:
    fit = fit_maxent(model.tableaux, model.prior, restarts=restarts, seed=seed)
    return replace(fit, predictions=(), parses=())


def _observed(tableaux: Tableaux) -> Counter[tuple[str, str]]:
    counts = Counter[tuple[str, str]]()
    for heard in tableaux.observations():
        counts[heard.input, heard.output] += round(heard.count)
    return counts


_Ranges = dict[str, tuple[float, float]]


def _ranges(model: MaxentModel) -> _Ranges:
    """The bounds of each weight. To leave a constraint out is to hold it at 0."""
    constraints = model.tableaux.constraints
    penalty = Penalty.of(model.prior, constraints)
    bounds = zip(penalty.lower.tolist(), penalty.upper.tolist(), strict=True)
    return dict(zip(constraints, bounds, strict=True))


def _within(small: _Ranges, large: _Ranges) -> bool:
    pairs = ((small.get(name, _ABSENT), large.get(name, _ABSENT)) for name in small | large)
    return all(outer[0] <= inner[0] and inner[1] <= outer[1] for inner, outer in pairs)


def _same_violations(one: Tableaux, other: Tableaux) -> bool:
    """Whether the candidates are the same, and so is each constraint that both have."""
    if one is other:
        return True
    shared = [name for name in one.constraints if name in other.constraints.names]
    first, second = (t.violations[:, t.constraints.columns(shared, "models")] for t in (one, other))
    same_rows = one.outputs == other.outputs and np.array_equal(one.starts, other.starts)
    return same_rows and not np.sum(first != second)


def _test(small: ModelScore, large: ModelScore, inner: _Ranges, outer: _Ranges) -> RatioTest:
    from scipy.special import chdtrc

    gain = large.log_likelihood - small.log_likelihood
    statistic = 2 * gain if gain > 1e-9 else 0.0
    freedom = large.parameters - small.parameters
    p_value = float(chdtrc(freedom, statistic))
    held = {name: inner.get(name, _ABSENT) for name, (low, high) in outer.items() if low < high}
    on_bound = any(low == high and low in outer[name] for name, (low, high) in held.items())
    halved = p_value / 2 if statistic else 1.0
    boundary = halved if freedom == 1 and on_bound else None
    return RatioTest(small.name, large.name, statistic, freedom, p_value, boundary)


def _notes(models: Sequence[MaxentModel], fits: Sequence[MaxentFit]) -> tuple[str, ...]:
    """The notes of the first model, and of any that has other tableaux or did not converge."""
    noted = [
        f"{model.name}: {note}"
        for model, fit in zip(models, fits, strict=True)
        for note in fit.notes
        if fit is fits[0] or not fit.converged or model.tableaux != models[0].tableaux
    ]
    if not all(fit.certificate.convex for fit in fits):
        noted.append("With hidden structure an optimum may be local, so the tests are only rough.")
    return tuple(noted)
