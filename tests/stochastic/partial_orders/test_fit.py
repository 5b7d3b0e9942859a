from functools import cache

import numpy as np
import pytest

from otsolve.formats.files import read
from otsolve.formats.project.reader import read_project
from otsolve.harmonic.contenders import generate_tableaux
from otsolve.model.observation import Observation
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.runtime.limits import limited
from otsolve.selection.bootstrap import bootstrap
from otsolve.selection.validation import cross_validate
from otsolve.stochastic.partial_orders import search
from otsolve.stochastic.partial_orders.fit import (
    fit_partial_order,
    predict_partial_order,
    simulate_partial_order,
)
from otsolve.stochastic.partial_orders.learner import PartialOrderLearner
from tests.running import EXAMPLES, otsolve, otsolve_json
from tests.stochastic.partial_orders.brute_force import (
    Judge,
    all_partial_orders,
    all_strata,
    pairs_of,
    varying,
)

DELETION = EXAMPLES / "deletion.txt"


def predicted(fit):
    return [form.predicted for form in fit.predictions]


@pytest.mark.parametrize("seed", range(15))
def test_shares_are_those_of_the_rankings_that_an_order_allows(seed):
    tableaux, random = varying(seed, 5), np.random.default_rng(seed)
    judge = Judge(tableaux)
    places = random.choice(judge.places[judge.allowed(judge.a_priori)])
    pairs = {(i, j) for i, j in random.integers(5, size=(6, 2)).tolist() if places[i] < places[j]}
    fit = predict_partial_order(tableaux, [f"{'ABCDE'[i]} >> {'ABCDE'[j]}" for i, j in pairs])
    pairs |= judge.a_priori
    assert fit.rankings == judge.allowed(pairs).sum()
    assert predicted(fit) == pytest.approx(judge.shares(pairs))
    assert fit.log_likelihood == pytest.approx(judge.log_likelihood(pairs, fit.slip))
    rivals = [judge.log_likelihood(pairs, slip) for slip in np.linspace(0.01, 1, 30)]
    assert fit.log_likelihood >= max(rivals) - 1e-9


@pytest.mark.parametrize("climbing", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_the_strata_are_the_best_of_all(seed, climbing, monkeypatch):
    if not climbing:  # so that branch and bound has to find them
        monkeypatch.setattr(search, "_moves", lambda levels, column: levels[None])
    tableaux = varying(seed, 5)
    fit, judge = fit_partial_order(tableaux), Judge(tableaux)
    assert fit.proven
    assert sorted(sum(fit.strata, ())) == list("ABCDE")
    assert fit.log_likelihood == pytest.approx(judge.best(all_strata(5), fit.slip))


@pytest.mark.parametrize("seed", range(8))
def test_the_partial_order_of_a_few_constraints_is_the_best_of_all(seed):
    tableaux = varying(seed, 4)
    fit, judge = fit_partial_order(tableaux, shape="any", slip=0.02), Judge(tableaux)
    assert (fit.proven, fit.slip) == (True, 0.02)
    assert fit.log_likelihood == pytest.approx(judge.best(all_partial_orders(4), 0.02))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_larger_order_is_no_worse_than_the_strata_and_is_not_called_proven(seed):
    tableaux = varying(seed, 6)
    fit = fit_partial_order(tableaux, shape="any", slip=0.02)
    assert (fit.proven, fit.outcome.name) == (False, "STOPPED")
    assert fit.log_likelihood >= fit_partial_order(tableaux, slip=0.02).log_likelihood - 1e-9
    judge, pairs = Judge(tableaux), pairs_of(tableaux, fit.dominations)
    assert judge.allowed(judge.a_priori)[judge.allowed(pairs)].all()
    assert fit.log_likelihood == pytest.approx(judge.log_likelihood(pairs, 0.02))


def test_an_order_that_no_strata_express_is_recovered_from_its_data():
    marks = np.eye(6, dtype=int).tolist()
    duels = {f"{i}{j}": {"x": marks[i], "y": marks[j]} for i in range(6) for j in range(i)}
    tableaux, order = Tableaux.from_dict("ABCDEF", duels), ["A >> B >> C", "D >> E"]
    heard = tableaux.observe(simulate_partial_order(tableaux, order, n=2000).observations)
    fit = fit_partial_order(heard, shape="any")
    assert (fit.order, fit.strata, fit.slip) == (("A >> B", "B >> C", "D >> E"), (), 0)


def test_a_proof_past_the_limit_is_given_up_and_the_command_says_so():
    done = otsolve("stochastic", "order", "fit", DELETION, "--max", "states=30")
    assert done.exit_code == 3
    assert "not proven best" in done.stdout
    with limited(states=30):
        assert fit_partial_order(read(DELETION)).proven is False


def test_finnish_has_the_strata_of_a_search_through_every_subset(corpus):
    """Its tableaux have two contenders, so the first stratum that tells them apart decides."""
    tableaux = read(corpus / "otsoft/finnish.txt")
    profiles = np.column_stack([tableaux.tableau_of, tableaux.dense])
    tableaux = tableaux.take(np.sort(np.unique(profiles, axis=0, return_index=True)[1]))
    fit, free = fit_partial_order(tableaux), predicted(predict_partial_order(tableaux))
    rivals = [[c for c in span if free[c]] for span in tableaux.spans]
    first, second = np.array([pair for pair in rivals if len(pair) == 2]).T
    counts, chances = tableaux.frequencies, 1 / np.diff(tableaux.starts)[tableaux.tableau_of]
    subsets = np.arange(2**11)
    members = subsets[:, None] >> np.arange(11) & 1
    signs = np.sign(tableaux.dense[second] - tableaux.dense[first])
    ws, marked = members @ (signs > 0).T, members @ (signs != 0).T

    def score(forms, shares):
        return counts[forms] * np.log((1 - fit.slip) * shares + fit.slip * chances[forms])

    shares = ws / np.maximum(marked, 1)
    scores = (score(first, shares) + score(second, 1 - shares)) * (marked > 0)

    @cache
    def best(placed):
        strata = subsets[1:][subsets[1:] & placed == 0]
        gains = scores[strata] @ (marked[placed] == 0)
        return max(gains + [best(placed | s) for s in strata.tolist()], default=0)

    others = np.setdiff1d(np.arange(len(counts)), [first, second])
    assert fit.proven
    assert fit.log_likelihood == pytest.approx(
        best(0) + score(others, np.array(free)[others]).sum()
    )


def test_a_project_has_the_shares_of_its_tableaux():
    project = read_project(EXAMPLES / "ngx.toml")
    order = [" >> ".join(project.constraints.names[:2])]
    fit = predict_partial_order(project, order)
    shares = Judge(generate_tableaux(project)).shares({(0, 1)})
    assert predicted(fit) == pytest.approx(shares[shares > 0])
    heard = project.observe(simulate_partial_order(project, order, n=5000).observations)
    found = fit_partial_order(heard, shape="any")
    assert sorted(predicted(found)) == pytest.approx(sorted(predicted(fit)), abs=0.02)


def test_a_slip_in_a_project_picks_among_all_the_candidates():
    project = read_project(EXAMPLES / "ngx.toml")
    heard = project.observe(simulate_partial_order(project, slip=0.3, n=50).observations)
    fit, listed = (
        fit_partial_order(heard),
        fit_partial_order(generate_tableaux(heard, candidates="all")),
    )
    assert fit.excluded
    assert (fit.log_likelihood, fit.slip) == pytest.approx((listed.log_likelihood, listed.slip))
    with limited(cells=50_000):
        assert "too many to list" in predict_partial_order(heard).notes[0]


def test_an_excluded_form_is_named_and_costs_a_slip():
    tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 1], "b": [1, 0]}})
    heard = tableaux.observe([Observation("x", "a", 95), Observation("x", "b", 5)])
    fit = predict_partial_order(heard, ["A >> B"])
    assert (predicted(fit), fit.excluded) == ([1, 0], (Observation("x", "b", 5),))
    assert (fit.slip, fit.mean_error) == pytest.approx((0.1, 0.05))


def test_cross_validation_and_the_bootstrap_serve_it():
    tableaux = Tableaux.from_dict("ABC", {"x": {"a": [0, 1, 1], "b": [1, 0, 0]}})
    heard = tableaux.observe([Observation("x", "a", 200), Observation("x", "b", 400)])
    learner = PartialOrderLearner(heard)
    [score] = cross_validate([learner], 3, None, 0).scores
    assert 3 * score.held_out == pytest.approx(200 * np.log(1 / 3) + 400 * np.log(2 / 3), abs=3)
    assert [spread.weight for spread in bootstrap(learner, 4, "model", 0.9, 0).spreads] == [1, 1, 1]


@pytest.mark.parametrize(
    ("order", "message"),
    [(["A >> B", "B >> A"], "circle"), (["A >> Z"], 'no constraint "Z"'), (["A >> A"], "once")],
)
def test_a_bad_order_is_refused(order, message):
    with pytest.raises(InputError, match=message):
        predict_partial_order(varying(1, 3), order)


def test_the_command_gives_observed_against_predicted():
    answer = otsolve_json(
        "stochastic", "order", "predict", DELETION, "--ranking", "Max-PreV >> *CT"
    )
    assert answer["rankings"] == "60"
    assert answer["excluded"][0]["output"] == "wes end"
    assert answer["predictions"][0]["observed"] == 0.22


def test_strata_of_too_many_constraints_to_prove_are_still_recovered():
    random, names = np.random.default_rng(0), [f"C{n}" for n in range(15)]
    marks = (random.random((40, 3, 15)) < 0.2).astype(int)
    tableaux = Tableaux.from_dict(
        names, {f"i{t}": dict(zip("xyz", rows, strict=True)) for t, rows in enumerate(marks)}
    ).declare(a_priori="C0 >> C14")
    order = [" >> ".join(", ".join(names[n : n + 5]) for n in (0, 5, 10))]
    heard = tableaux.observe(simulate_partial_order(tableaux, order, n=50).observations)
    with limited(states=20_000):
        fit = fit_partial_order(heard)
    assert not fit.proven
    assert fit.log_likelihood >= predict_partial_order(heard, order).log_likelihood - 1e-9
