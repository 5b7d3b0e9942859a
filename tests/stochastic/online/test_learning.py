import numpy as np
import pytest
from scipy.stats import ks_2samp

from otsolve.formats.files import read, write
from otsolve.formats.project.reader import read_project
from otsolve.maxent.fit import fit_maxent
from otsolve.model.observation import Observation
from otsolve.model.stochastic import NoiseVariant
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.stochastic.online.learning import learn_online
from otsolve.stochastic.partial_orders.fit import simulate_partial_order
from otsolve.stochastic.prediction import predict_stochastic
from tests.praat import run_praat
from tests.running import EXAMPLES, otsolve, otsolve_json

DELETION = EXAMPLES / "deletion.txt"
deletion = read(DELETION)
marks = np.eye(7, dtype=int)[:, :5]
# Pater (2008): the ERCs WLW, eWLW, eeWLW and eeeWL, which only one ranking satisfies.
pater = Tableaux.from_dict(
    "ABCDE",
    {str(n): {"won": marks[n + 1], "lost": marks[n] + marks[n + 2]} for n in range(4)},
    winners=dict.fromkeys("0123", "won"),
)


def finals(learned):
    return np.array([list(run.values.values()) for run in learned.runs])


def test_the_gla_diverges_on_paters_case():
    learned = learn_online(pater, plasticity=[1], trials=[6000], runs=3)
    halfway = next(point for point in learned.curve if point.trials > 3000)
    assert learned.curve[-1].error_rate > 0.1
    assert learned.curve[-1].values["A"] > halfway.values["A"] + 100
    assert min(run.last_error for run in learned.runs) > 5900


@pytest.mark.parametrize(
    "learner",
    [
        {"rule": "magri", "plasticity": [1]},
        {"rule": "magri", "plasticity": [1], "noise": 0},
        {"rule": "demotion"},
        {"model": "hg", "plasticity": [1]},
    ],
)
def test_other_learners_converge_on_it(learner):
    learned = learn_online(pater, trials=[20_000], runs=3, **learner)
    assert learned.curve[-1].error_rate < 0.002
    assert min(run.log_likelihood for run in learned.runs) > -0.01


def test_demotion_stops_at_the_ranking_within_its_bound_on_errors():
    for run in learn_online(pater, rule="demotion", trials=[500]).runs:
        assert list(run.values.values()) == [100, 80, 60, 40, 20]
        assert 0 < run.errors <= 5 * 4 / 2
        assert run.errors <= run.last_error < 500


def test_the_maxent_perceptron_nears_the_batch_fit():
    learned = learn_online(
        deletion, model="maxent", plasticity=[0.1, 0.01, 0.001], trials=[20_000], runs=1
    )
    assert learned.log_likelihood == pytest.approx(fit_maxent(deletion).log_likelihood, abs=0.3)


@pytest.mark.parametrize("model", ["ot", "hg", "maxent"])
def test_hidden_structure_is_learned_by_interpretive_parsing(model):
    learned = learn_online(read(EXAMPLES / "feet.csv"), model=model, plasticity=[1], trials=[3000])
    assert learned.parses
    assert all(form.predicted > 0.98 for form in learned.predictions if form.frequency)


@pytest.mark.parametrize(
    "learner",
    [
        {"rule": "demotion"},
        {"model": "hg", "variant": NoiseVariant(clip=True)},
        {"model": "maxent"},
    ],
)
def test_a_project_is_learned_well_enough_to_give_an_input_that_was_not_heard(learner):
    project = read_project(EXAMPLES / "ngx.toml")
    ranking = [" >> ".join(project.constraints.names)]
    language = simulate_partial_order(project, ranking, n=1).observations
    unheard = language[0]
    heard = project.observe([form for form in language if form != unheard])
    schedule = {} if "rule" in learner else {"plasticity": [1]}
    learned = learn_online(heard, trials=[3000], runs=1, **learner, **schedule)
    shares = {(form.input, form.output): form.predicted for form in learned.predictions}
    assert min(shares[form.input, form.output] for form in language) > 0.9


@pytest.mark.parametrize(("model", "gap"), [("ot", 20), ("hg", 1), ("maxent", 0)])
def test_a_priori_rankings_hold_against_the_data(model, gap):
    data = deletion.declare(a_priori="Max-Final >> Max >> *CT")
    learned = learn_online(data, model=model, trials=[300], runs=3)
    values = finals(learned)
    assert (values[:, [3, 1]] - values[:, [1, 0]]).min() >= gap - 1e-9
    if model != "maxent":
        assert predict_stochastic(data, learned.grammar).log_likelihood == learned.log_likelihood


def test_weights_go_below_zero_only_if_allowed():
    tableaux = Tableaux.from_dict("A", {"x": {"a": [1], "b": [0]}}, winners={"x": "a"})
    options = {"model": "maxent", "trials": [50], "runs": 1}
    assert learn_online(tableaux, **options).values == {"A": 0}
    assert learn_online(tableaux, negative=True, **options).values["A"] < -2


def test_a_run_depends_on_the_seed_and_not_on_the_other_runs():
    few, many, other = (
        finals(learn_online(deletion, trials=[200], runs=runs, seed=seed))
        for runs, seed in [(2, 0), (130, 0), (2, 1)]
    )
    assert few == pytest.approx(many[:2])
    assert len(np.unique(np.vstack([many, other]), axis=0)) == 132


def test_each_stage_has_its_own_trials_and_the_start_its_bias():
    tableaux = Tableaux.from_dict("MF", {"x": {"a": [1, 0], "b": [0, 1]}}, winners={"x": "a"})
    learned = learn_online(
        tableaux.declare(markedness="M"),
        start={"F": 0},
        bias=900,
        plasticity=[2, 0.5],
        trials=[10, 30],
        plasticity_noise=0,
    )
    assert learned.values == {"M": 1000 - 35, "F": 35}
    assert (learned.runs[0].errors, learned.curve[-1].input_error_rates) == (40, {"x": 1})


def test_a_bounded_form_is_named():
    tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 1], "b": [1, 0], "c": [1, 1]}})
    learned = learn_online(tableaux.observe([Observation("x", o) for o in "ac"]), trials=[50])
    assert learned.impossible == (Observation("x", "c"),)
    assert np.isfinite(learned.log_likelihood)


@pytest.mark.parametrize(
    ("rule", "in_praat"),
    [
        ("boersma", "Symmetric all"),
        ("weighted", "Weighted uncancelled"),
        ("magri", "Weighted all up, high down (2012)"),
    ],
)
def test_runs_end_as_praats_do_in_distribution(rule, in_praat, tmp_path):
    write(deletion, tmp_path / "g.OTGrammar")
    write(deletion, tmp_path / "p.PairDistribution")
    printed = run_praat(
        tmp_path,
        "random_initializeWithSeedUnsafelyButPredictably (1)",
        'pairs = Read from file: "p.PairDistribution"',
        "for run to 200",
        'grammar = Read from file: "g.OTGrammar"',
        "plusObject: pairs",
        f'Learn: 2, "{in_praat}", 1, 300, 0.1, 2, 0.1, "yes", 1',
        "selectObject: grammar",
        "for constraint to 5",
        "value = Get ranking value: constraint",
        "appendInfoLine: value",
        "endfor",
        "endfor",
    )
    ours = finals(learn_online(deletion, rule=rule, plasticity=[1, 0.1], trials=[300], runs=200))
    theirs = np.array(printed, float).reshape(200, 5)
    assert ks_2samp(ours, theirs).pvalue.min() > 0.001
    assert ks_2samp(ours[:, 0] - ours[:, 1], theirs[:, 0] - theirs[:, 1]).pvalue > 0.001


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "perceptron"},
        {"model": "hg", "rule": "magri"},
        {"model": "maxent", "noise": 1},
        {"model": "hg", "variant": NoiseVariant(site="cells")},
        {"rule": "demotion", "plasticity": [2]},
        {"negative": True},
        {"plasticity": [float("nan")]},
        {"trials": [1, 2]},
        {"trials": [0]},
        {"runs": 0},
        {"bias": float("inf")},
        {"start": {"Mux": 1}},
        {"model": "hg", "start": {"Max": -1}},
    ],
)
def test_settings_that_make_no_sense_are_refused(options):
    with pytest.raises(InputError) as refusal:
        learn_online(deletion, **options)
    assert refusal.value.field == [*options][-1]


@pytest.mark.parametrize("model", ["ot", "hg", "maxent"])
@pytest.mark.parametrize("name", ["g.json", "g.OTGrammar"])
def test_a_saved_grammar_is_where_learning_resumes(model, name, tmp_path):
    learn = "stochastic", "learn", DELETION, "--runs", 2
    first = otsolve_json(*learn, "--model", model, "--trials", 300, "--save", tmp_path / name)
    again = otsolve_json(*learn, "--grammar", tmp_path / name, "--trials", 1, "--plasticity", 1e-9)
    assert again["model"] == model
    assert again["log_likelihood"] == pytest.approx(first["log_likelihood"], abs=1e-3)


def test_the_curves_are_plotted(tmp_path):
    done = otsolve("stochastic", "learn", DELETION, "--trials", 50, "-o", tmp_path / "curves.svg")
    assert done.exit_code == 0
    drawn = (tmp_path / "curves.svg").read_text("utf-8")
    assert all(label in drawn for label in ["ranking value", "Max-PreV", "error rate", "west end"])


def test_a_maxent_fit_is_saved_for_praat_too(tmp_path):
    fit = otsolve_json("maxent", "fit", DELETION, "--save", path := tmp_path / "g.OTGrammar")
    assert "<MaximumEntropy>" in path.read_text("utf-8")
    assert otsolve_json("maxent", "predict", path, "--grammar", path)["weights"] == fit["weights"]


def test_a_separator_of_thousands_is_not_taken_for_a_list():
    done = otsolve("stochastic", "learn", DELETION, "--trials", "10,050", "--plasticity", "1,0.1")
    assert (done.exit_code, "separators of thousands" in done.stderr) == (2, True)
