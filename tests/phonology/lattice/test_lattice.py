"""Each use of the lattice against exhaustive enumeration, on random small systems."""

from collections import Counter
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice import contenders as contending
from otsolve.phonology.lattice.contenders import contenders, unbounded
from otsolve.phonology.lattice.outputs import OutputDistribution
from otsolve.phonology.lattice.paths import paths
from otsolve.phonology.lattice.sums import Pool
from otsolve.ranking.ercs.bounding import contender_mask
from tests.phonology.systems import every_candidate, random_project

pytestmark = pytest.mark.parametrize("seed", range(40))


@cache
def system(seed):
    project = random_project(seed, inputs=2)
    gen = Generator.of(project)
    return gen, [(gen.lattice_of(x), list(every_candidate(project, x))) for x in project.inputs]


def listed(gen, lattice):
    spelling = gen.spelling
    return {(spelling.overt(p.text), spelling.parse(p.text), p.violations) for p in paths(lattice)}


def weights_for(seed):
    return np.random.default_rng(seed).uniform(0, 3, 6)


def test_the_paths_are_the_candidates(seed):
    gen, inputs = system(seed)
    for lattice, rows in inputs:
        assert listed(gen, lattice) == set(rows)
        assert lattice.count() == len(rows)


def test_the_optimum_under_a_ranking_or_weights(seed):
    gen, inputs = system(seed)
    order, weights = np.random.default_rng(seed).permutation(6).tolist(), weights_for(seed).round()
    for lattice, rows in inputs:
        for found, cost in (
            (lattice.optimal(order), lambda row: [row[2][c] for c in order]),
            (lattice.best(weights), lambda row: weights @ row[2]),
        ):
            least = min(map(cost, rows))
            assert listed(gen, found) == {row for row in rows if cost(row) == least}


def test_contenders_win_under_some_ranking(seed, monkeypatch):
    monkeypatch.setattr(contending, "_WORTH_TESTING", 1 + seed % 3)
    gen, inputs = system(seed)
    for lattice, rows in inputs:
        profiles = np.array(list({row[2] for row in rows}))
        orders = permutations(range(6))
        winners = {tuple(profiles[np.lexsort(profiles.T[list(order)])[0]]) for order in orders}
        found = listed(gen, contenders(lattice, contender_mask))
        assert found == {row for row in rows if row[2] in winners}


def test_unbounded_candidates_have_no_better_rival(seed):
    gen, inputs = system(seed)
    for lattice, rows in inputs:
        profiles = np.array(list({row[2] for row in rows}))
        expected = {row for row in rows if (profiles <= row[2]).all(axis=1).sum() == 1}
        assert listed(gen, contenders(lattice, unbounded)) == expected


def test_the_parses_of_a_form_are_the_candidates_that_spell_it(seed):
    gen, inputs = system(seed)
    for lattice, rows in inputs:
        for overt, parse, _ in rows[:: 1 + len(rows) // 5]:
            found = lattice.parses(gen.spelling.target(overt))
            assert listed(gen, found) == {row for row in rows if row[0] == overt}
            if "." in parse:
                found = lattice.parses(gen.spelling.target(parse))
                assert listed(gen, found) == {row for row in rows if row[1] == parse}
        assert not lattice.parses(gen.spelling.target("aaaaa"))


def test_maxent_sums_and_their_derivatives(seed):
    gen, inputs = system(seed)
    weights, lattices, tables = weights_for(seed) * (1 + 200 * (seed % 4 == 0)), [], []
    for lattice, rows in inputs:
        heard = rows[-1][0]
        lattices += [lattice, lattice.parses(gen.spelling.target(heard))]
        tables += [[row[2] for row in rows], [row[2] for row in rows if row[0] == heard]]
    sums, coefficients = Pool(lattices).at(weights), np.arange(len(lattices)) - 1.5
    tables = list(map(np.array, tables))
    shares = [softmax(-table @ weights) for table in tables]
    means = np.array([p @ table for p, table in zip(shares, tables, strict=True)])
    spreads = [np.cov(t.T, aweights=p, ddof=0) for p, t in zip(shares, tables, strict=True)]
    assert sums.log_totals == pytest.approx([logsumexp(-table @ weights) for table in tables])
    assert sums.expected == pytest.approx(means, abs=1e-9)
    assert sums.total_expected(coefficients) == pytest.approx(coefficients @ means, abs=1e-9)
    covariance = np.tensordot(coefficients, spreads, 1)
    assert sums.total_covariance(coefficients) == pytest.approx(covariance, abs=1e-9)


def test_the_likeliest_forms_and_random_ones(seed):
    gen, inputs = system(seed)
    weights = weights_for(seed)
    for lattice, rows in inputs:
        expected = Counter()
        for row, p in zip(rows, softmax([-weights @ row[2] for row in rows]), strict=True):
            expected[row[0]] += p
        outputs = OutputDistribution(lattice, weights, gen.spelling.hidden)
        found = {gen.spelling.overt(text): p for text, p in outputs.likeliest(0.011)}
        assert found == pytest.approx({form: p for form, p in expected.items() if p >= 0.011})
        assert np.diff(list(found.values())).max(initial=0) < 1e-12
        for text, n in outputs.sample(100_000, np.random.default_rng(seed)).items():
            assert n / 100_000 == pytest.approx(expected[gen.spelling.overt(text)], abs=0.01)
