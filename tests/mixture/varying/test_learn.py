from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.random import default_rng

import otsolve
from benchmarks.dialects import held_out_loss, maxent_rates, placed, ranked_rates, speech
from otsolve import InputError, Observation, learn_mixture, read_observations, read_tableaux
from otsolve.mixture.varying.grammars import MaxentFitter
from otsolve.model.results.outcome import Outcome
from otsolve.runtime.limits import limited
from otsolve.typologies.declared import system_of
from tests.mixture.dialects import SYLLABLES, random_system
from tests.running import EXAMPLES

CASE = Path(__file__).parent / "case"
DELETION, HEARD = read_tableaux(CASE / "deletion.txt"), read_observations(CASE / "speakers.csv")
RATES = [[0.8, 0.3, 0.7], [0.6, 0.45, 0.15]]


def dropping(grammar):
    return [form.predicted for form in grammar.predictions if form.output == "drop"]


def dialects(tableaux, weights, people, tokens, seed=0):
    speakers = [maxent_rates(tableaux, weights[s % len(weights)]) for s in range(people)]
    return speakers, speech(tableaux, speakers, tokens, default_rng(seed))


def test_two_dialects_of_deletion_have_their_rates_and_their_speakers():
    mixture = learn_mixture(DELETION, HEARD)
    assert (mixture.kind, len(mixture.grammars), mixture.noise) == ("varying", 2, 0)
    for usage in mixture.usage:
        rates = RATES[int(usage.features["speaker"][1:]) % 2]
        assert dropping(mixture.grammars[np.argmax(usage.weights)]) == pytest.approx(
            rates, abs=0.04
        )
    for grammar in mixture.grammars:
        rates = maxent_rates(DELETION, list(grammar.weights.values()))
        assert [form.predicted for form in grammar.predictions] == pytest.approx(rates)
        assert sum(form.frequency for form in grammar.predictions) == pytest.approx(1200, abs=1)


@pytest.mark.parametrize("features", [None, []])
@pytest.mark.parametrize("parity", [0, 1])
def test_either_dialect_alone_is_one_grammar(parity, features):
    heard = [o for o in HEARD if int(o.features["speaker"][1:]) % 2 == parity]
    [grammar] = learn_mixture(DELETION, heard, features=features).grammars
    assert dropping(grammar) == pytest.approx(RATES[parity], abs=0.04)


@pytest.mark.parametrize(("people", "tokens"), [(1, 400), (4, 100), (30, 20), (4, 5000)])
@pytest.mark.parametrize("seed", range(2))
def test_one_varying_dialect_gives_one_grammar(people, tokens, seed):
    weights = default_rng(seed).uniform(0, 3, (1, 10))
    mixture = learn_mixture(SYLLABLES, dialects(SYLLABLES, weights, people, tokens, seed)[1])
    assert (mixture.kind, len(mixture.grammars)) == ("varying", 1)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("size", "people", "tokens"), [(2, 2, 600), (3, 12, 200), (4, 30, 200)])
def test_dialects_are_recovered_and_predict_new_tokens(hidden, size, people, tokens):
    tableaux = random_system(1, constraints=6, inputs=12) if hidden else SYLLABLES
    weights = default_rng(size).uniform(0, 3, (size, len(tableaux.constraints)))
    speakers, heard = dialects(tableaux, weights, people, tokens)
    mixture = learn_mixture(tableaux, heard, kind="varying")
    assert len(mixture.grammars) == size
    assert placed(mixture, size)
    assert held_out_loss(mixture, speakers, len(tableaux.inputs)) < 0.02


def test_a_lone_speaker_can_have_a_dialect():
    heard = [o for o in HEARD if o.features["speaker"] in ("s0", "s1", "s2", "s4", "s6", "s8")]
    mixture = learn_mixture(DELETION, heard)
    assert [u.features["speaker"] for u in mixture.usage if u.weights[1] > 0.5] == ["s1"]


def test_single_tokens_show_one_grammar():
    tokens = [o for o in HEARD[:24] for _ in range(int(o.count))]
    heard = [Observation(o.input, o.output, 1, {"id": str(n)}) for n, o in enumerate(tokens)]
    assert len(learn_mixture(DELETION, heard, kind="varying", features=["id"]).grammars) == 1


def test_the_feature_that_parts_the_dialects_is_chosen():
    random = default_rng(0)
    heard = [
        replace(o, count=count, features={**o.features, "day": str(day)})
        for o in HEARD
        for day, count in enumerate(random.multinomial(o.count, [0.5, 0.5]).tolist())
    ]
    assert {tuple(usage.features) for usage in learn_mixture(DELETION, heard).usage} == {
        ("speaker",)
    }


def test_the_unit_of_violations_does_not_matter():
    scaled = replace(DELETION, violations=DELETION.violations * [0.01, 1, 300, 1])
    plain, other = (learn_mixture(t, HEARD, kind="varying") for t in (DELETION, scaled))
    assert other.log_likelihood == pytest.approx(plain.log_likelihood, abs=0.01)


@pytest.mark.parametrize(("people", "tokens"), [(5, 100), (200, 20)])
@pytest.mark.parametrize("seed", range(3))
def test_rankings_with_slips_stay_categorical(people, tokens, seed):
    rates = [ranked_rates(DELETION, order, 0.02) for order in ([0, 1, 2, 3], [1, 0, 2, 3])]
    heard = speech(DELETION, [rates[s % 2] for s in range(people)], tokens, default_rng(seed))
    mixture = learn_mixture(DELETION, heard)
    assert (mixture.kind, len(mixture.grammars)) == ("categorical", 2)


def test_two_rankings_stand_where_one_varying_grammar_is_the_same_thing():
    mixture = learn_mixture(DELETION, [Observation("C", "drop", 300), Observation("C", "keep", 99)])
    assert [grammar.weights for grammar in mixture.grammars] == [None, None]
    assert abs(mixture.log_bayes_factor) < 3


def test_a_sample_without_variation_is_not_fitted_twice():
    heard = read_observations(EXAMPLES / "dialects.csv")
    assert learn_mixture(SYLLABLES, heard).log_bayes_factor is None


@pytest.mark.parametrize("options", [{"kind": "categorical"}, {"noise": 0.1}])
def test_rankings_can_be_asked_for(options):
    assert learn_mixture(DELETION, HEARD, **options).kind == "categorical"


def test_a_priori_rankings_are_never_ignored():
    tableaux = DELETION.declare(a_priori=["MaxV >> MaxP"])
    mixture = learn_mixture(tableaux, HEARD)
    assert mixture.kind == "categorical"
    assert "a priori" in mixture.notes[0]
    with pytest.raises(InputError, match="a priori"):
        learn_mixture(tableaux, HEARD, kind="varying")


def test_stopping_at_the_most_grammars_is_said():
    mixture = learn_mixture(DELETION, HEARD, max_grammars=1)
    assert (len(mixture.grammars), mixture.outcome) == (1, Outcome.STOPPED)


def test_a_project_is_fitted_on_all_of_its_candidates():
    codas = otsolve.read_project(EXAMPLES / "codas.toml")
    project = replace(codas, inputs=("bad", "tab", "pat"), mappings=())
    listed = system_of(project).every_candidate()
    weights = default_rng(0).uniform(1, 4, (2, len(listed.constraints)))
    _, heard = dialects(listed, weights, 4, 400)
    mixture = learn_mixture(project, heard)
    assert placed(mixture, 2)
    assert not all(attribution.possible for attribution in mixture.observations)
    for grammar in mixture.grammars:
        rates = maxent_rates(listed, list(grammar.weights.values()))
        forms = listed.forms.locate(Observation(f.input, f.output) for f in grammar.predictions)
        assert [form.predicted for form in grammar.predictions] == pytest.approx(rates[forms])
        assert all(abs(form.predicted - form.observed) < 0.1 for form in grammar.predictions)


def test_one_dialect_of_a_project_with_hidden_structure_is_the_maxent_fit():
    heard = [Observation("VC", output, n) for output, n in [("VC", 9), ("CV", 20), ("CVC", 5)]]
    project = replace(otsolve.read_project(EXAMPLES / "syllables.toml"), inputs=("VC",))
    [grammar] = learn_mixture(project, heard, kind="varying").grammars
    fit = otsolve.fit_maxent(project.observe(heard), otsolve.Prior(sigma2=25))
    assert grammar.weights == pytest.approx(fit.weights, abs=0.01)


def test_rankings_stand_with_a_note_if_maxent_is_past_a_limit(monkeypatch):
    fit = MaxentFitter.fit

    def within_a_limit(*arguments, **options):
        with limited(cells=1):
            return fit(*arguments, **options)

    monkeypatch.setattr(MaxentFitter, "fit", within_a_limit)
    mixture = learn_mixture(otsolve.read_project(EXAMPLES / "codas.toml"))
    assert mixture.kind == "categorical"
    assert "limit" in mixture.notes[0]
