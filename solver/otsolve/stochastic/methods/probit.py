"""Noisy HG as a multinomial probit, by the GHK simulator (Geweke 1989; Genz 1992).

Without clipping, harmonies are jointly normal. A candidate wins if, for each rival j,

    margin_j + Σ_k T_jk z_k > 0,    z independent and standard normal,

where T is made triangular by a rotation of the noise. So each z_k in turn has an interval, given
those before it. The probability is the mean, over draws within the intervals, of the product of
their probabilities. It is smooth in the weights, and with one rival it is exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from otsolve.model.arrays import Floats, Ints, distinct_rows
from otsolve.model.results.variation.stochastic import Integration
from otsolve.model.stochastic import NoiseVariant
from otsolve.model.tableaux import Tableaux
from otsolve.stochastic.methods.graphs import sums
from otsolve.stochastic.methods.points import averaged, uniform
from otsolve.stochastic.methods.protocol import FormProbabilities, Integrator

_MOST_CANDIDATES = 24
"""The work is cubic in the candidates of a tableau, and sampling is quicker past this."""
_POINTS = 128
_MOST_REPLICATES = 1024
_BATCH = 1 << 17
_ZERO = 1e-9


def is_probit(tableaux: Tableaux, variant: NoiseVariant) -> bool:
    """Whether this method suits. Noise shared after multiplying can leave a margin with none."""
    shared = variant.site == "constraints" and variant.after_multiplying
    narrow = np.diff(tableaux.starts).max() <= _MOST_CANDIDATES
    return bool(narrow and not (variant.clip or variant.exponential or shared))


def is_vertex(differences: Floats) -> bool:
    """Whether some weights, of any sign, prefer a candidate to rivals that differ from it thus."""
    differences = differences[differences.any(axis=1)]
    # Rounded, so that 0.1, 0.2 and 0.3 lie on a line as 1, 2 and 3 do.
    differences = np.unique((differences / np.abs(differences).max(initial=0)).round(9), axis=0)
    if not len(differences) or np.linalg.matrix_rank(differences, 1e-7) == len(differences):
        return True

    from otsolve.harmonic.linear import separate

    return separate(np.hstack([differences, -differences])) is not None


class Probit(Integrator):
    """Tableaux under normal noise. Candidates that always tie are one profile."""

    name: Integration = "probit"
    usual_error = 1e-3
    floor = 1e-300
    levels = range(3)

    def __init__(self, tableaux: Tableaux, variant: NoiseVariant, seed: int) -> None:
        self._tableaux, self._seed = tableaux, seed
        own = _own_noise(tableaux.dense, variant)
        alone = np.zeros(len(tableaux.outputs)) if own is None else own.cumsum() * (own > 0)
        keys = np.column_stack([tableaux.tableau_of, alone, tableaux.dense])
        first, self._profile_of = distinct_rows(keys)
        self._violations, self._own = tableaux.dense[first], None if own is None else own[first]
        self._tableau_of = tableaux.tableau_of[first]
        self._starts = first.searchsorted(tableaux.starts)
        self._shares = 1 / np.bincount(self._profile_of)[self._profile_of]

    def can_win(self, candidate: int) -> bool:
        """Any can if it has noise of its own. Otherwise it must not lie between its rivals."""
        profile = self._profile_of[candidate]
        low, high = self._starts[self._tableau_of[profile] :][:2]
        if self._own is not None or high - low <= 2:
            return True
        return is_vertex(self._violations[low:high] - self._violations[profile])

    def probabilities(self, values: Floats, error: float) -> tuple[Floats, float]:
        """Replicates are added where they are needed, and each tableau is made to sum to 1."""
        found, worst = np.ones(len(self._violations)), 1e-12
        for contests in self._contests(np.arange(len(found)), values, _POINTS):
            estimate = partial(self._estimate, contests, values)
            if contests.draws:
                found[contests.profiles], reached = averaged(estimate, error, _MOST_REPLICATES)
                worst = max(worst, reached)
            else:
                found[contests.profiles] = estimate(0)
        found /= np.bincount(self._tableau_of, found)[self._tableau_of]
        return found[self._profile_of] * self._shares, worst

    def of_forms(self, forms: Ints, near: Floats, level: int) -> FormProbabilities:
        """Every call uses the same points, four times as many at each level."""
        parses = np.flatnonzero(np.isin(self._tableaux.forms.of, forms))
        profiles, same = np.unique(self._profile_of[parses], return_inverse=True)
        owner = forms.searchsorted(self._tableaux.forms.of[parses])
        by_form = sums(owner, len(forms), self._shares[parses])
        size = _POINTS // 2 * 4**level
        groups = list(self._contests(profiles, near, size))
        draws = max((group.draws for group in groups), default=0)
        points = uniform(draws, size, self._seed, 0) if draws else np.empty((0, 1))

        def at(values: Floats) -> tuple[Floats, Floats]:
            found, slopes = np.ones(len(profiles)), np.zeros((len(profiles), len(values)))
            for group in groups:
                rows = profiles.searchsorted(group.profiles)
                found[rows], slopes[rows] = group.differentiate(values, points)
            return by_form @ found[same], by_form @ slopes[same]

        work = sum(g.loadings[..., 0].size * (4 * size if g.draws else 1) for g in groups)
        return FormProbabilities(at, work, self.floor)

    def _estimate(self, contests: "_Contests", values: Floats, replicate: int) -> Floats:
        draws = contests.draws
        points = uniform(draws, _POINTS, self._seed, replicate) if draws else np.empty((0, 1))
        return np.asarray(contests.simulate(values, points)[0].mean(axis=1))

    def _contests(self, profiles: Ints, near: Floats, points: int) -> Iterator["_Contests"]:
        """Those of some profiles that have rivals, in batches of one shape."""
        first = self._starts[self._tableau_of[profiles]]
        sizes = self._starts[self._tableau_of[profiles] + 1] - first
        for size in np.unique(sizes[sizes > 1]).tolist():
            alike, step = np.flatnonzero(sizes == size), max(1, _BATCH // (size * points))
            step = step if size > 2 else len(alike)
            for batch in np.split(alike, range(step, len(alike), step)):
                own = profiles[batch, None]
                rivals = first[batch, None] + np.arange(size - 1)
                rivals += rivals >= own
                differences = noise = self._violations[rivals] - self._violations[own]
                if self._own is not None:
                    theirs = self._own[rivals][..., None] * np.eye(size - 1)
                    noise = np.dstack([theirs, self._own[own].repeat(size - 1, axis=1)])
                yield from _triangular(own[:, 0], differences, noise, near)


def _own_noise(violations: Floats, variant: NoiseVariant) -> Floats | None:
    """The standard deviation of each harmony, if harmonies are independent."""
    if variant.site == "constraints":
        return None
    if variant.site == "candidates":
        return np.ones(len(violations))
    noisy = (violations != 0) | variant.zero_cells if variant.after_multiplying else violations
    return np.asarray(np.linalg.norm(noisy, axis=1))


def _triangular(
    profiles: Ints, differences: Floats, noise: Floats, near: Floats
) -> Iterator["_Contests"]:
    """Rotate the noise by Gram–Schmidt. Taking the strongest rival first lessens the variance."""
    lengths = np.linalg.norm(noise, axis=2, keepdims=True)
    order = (differences @ near / lengths[..., 0]).round(9).argsort(axis=1, kind="stable")
    differences, noise = (
        np.take_along_axis(rows / lengths, order[..., None], axis=1)
        for rows in (differences, noise)
    )
    axes = noise.copy()
    for rival in range(axes.shape[1]):
        axis, later = axes[:, rival, None], axes[:, rival + 1 :]
        length = np.linalg.norm(axis, axis=2, keepdims=True)
        axis /= np.where(length > _ZERO, length, np.inf)
        later -= later @ axis.swapaxes(1, 2) * axis
    loadings = noise @ axes.swapaxes(1, 2)
    used = np.abs(loadings) > _ZERO
    last = used.shape[2] - 1 - used[..., ::-1].argmax(axis=2)
    first, shape = distinct_rows(last)
    for number, example in enumerate(first):
        alike = shape == number
        variables, stages = np.unique(last[example], return_inverse=True)
        rivals = [np.flatnonzero(stages == stage) for stage in range(len(variables))]
        yield _Contests(
            profiles[alike], differences[alike], loadings[alike][..., variables], rivals
        )


@dataclass(frozen=True)
class _Stage:
    """What one variable's interval was. ``low`` and ``high`` have each rival's bound on it."""

    low: Floats
    high: Floats
    mass: Floats


@dataclass(frozen=True)
class _Contests:
    """Profiles against their rivals, alike in which rivals bound which variable.

    Attributes:
        differences: Profiles by rivals by constraints. The margins are these times the weights.
        loadings: Profiles by rivals by variables: T.
        stages: For each variable, the rivals whose margin has no later one.
    """

    profiles: Ints
    differences: Floats
    loadings: Floats
    stages: list[Ints]

    @property
    def draws(self) -> int:
        """The last variable need not be drawn."""
        return len(self.stages) - 1

    def simulate(self, values: Floats, points: Floats) -> tuple[Floats, Floats, list[_Stage]]:
        """Profiles by points: the product of the probabilities. Then the draws and intervals."""
        margins = (self.differences @ values)[..., None]
        z = np.empty((len(margins), self.draws, points.shape[1] if self.draws else 1))
        product, stages = np.ones(1), []
        for k, rivals in enumerate(self.stages):
            own, sum_ = self.loadings[:, rivals, k, None], margins[:, rivals]
            if k:
                sum_ = sum_ + self.loadings[:, rivals, :k] @ z[:, :k]
            bounds = -sum_ / own
            low = np.where(own > 0, bounds, -np.inf)
            # The first rival of a stage gave the variable its axis, and so bounds it from below.
            high = (
                np.where(own < 0, bounds, np.inf) if len(rivals) > 1 else np.full((1,) * 3, np.inf)
            )
            above = ndtr(-high.min(axis=1))
            mass = np.maximum(ndtr(-low.max(axis=1)) - above, 0)
            product = product * mass
            if k < self.draws:
                z[:, k] = -ndtri((above + points[k] * mass).clip(1e-300, 1 - 1e-16))
            stages.append(_Stage(low, high, mass))
        return product, z, stages

    def differentiate(self, values: Floats, points: Floats) -> tuple[Floats, Floats]:
        """Each profile's probability, and its derivatives by the weights, found in reverse."""
        product, z, stages = self.simulate(values, points)
        # Each by_x is the derivative of the product by x.
        by_sum = np.zeros((*self.loadings.shape[:2], z.shape[2]))
        for k, rivals in reversed(list(enumerate(self.stages))):
            stage = stages[k]
            by_mass, by_above = product / np.maximum(stage.mass, 1e-300), np.zeros(1)
            if k < self.draws:
                by_z = (self.loadings[:, None, :, k] @ by_sum)[:, 0]
                by_above = -by_z / _density(z[:, k])
                by_mass = by_mass + points[k] * by_above
            by_bounds = _through(stage.low, -by_mass)
            if len(rivals) > 1:
                by_bounds += _through(-stage.high, by_mass - by_above)
            by_sum[:, rivals] = -by_bounds / self.loadings[:, rivals, k, None]
        return product.mean(axis=1), (by_sum.mean(axis=2)[:, None] @ self.differences)[:, 0]


def _through(bounds: Floats, by_probability: Floats) -> Floats:
    """A derivative by Φ of the greatest of some bounds, as one by each bound."""
    by_greatest = (by_probability * _density(bounds.max(axis=1)))[:, None]
    if bounds.shape[1] == 1:
        return by_greatest
    greatest = bounds.argmax(axis=1)[:, None] == np.arange(bounds.shape[1])[:, None]
    return np.asarray(by_greatest * greatest)


def _density(z: Floats) -> Floats:
    return np.asarray(np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
