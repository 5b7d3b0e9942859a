from otsolve import evaluate, read_observations, read_tableaux
from otsolve.mixture.betweenness.graph import build_graph, construct_hypotheses, split_clusters
from otsolve.mixture.fewest import fewest_grammars
from otsolve.mixture.learn import learn_mixture
from otsolve.mixture.study.simulation import run_trials, simulate
from otsolve.model.results.simulation import Study
from otsolve.typologies.syllables import generate_syllables
from tests.parity.case import Case
from tests.running import EXAMPLES

FILE, HEARD = EXAMPLES / "syllables.txt", EXAMPLES / "dialects.csv"
SAMPLE, NAMED = (read_tableaux(FILE), read_observations(HEARD)), [FILE, "--data", HEARD]
GRAPH = build_graph(*SAMPLE)
DELETION, SPEAKERS = EXAMPLES / "deletion.txt", EXAMPLES / "deletion-speakers.csv"
STUDY = Study(languages=(2,), pairs=(4,), trials=2)
CV = read_tableaux(EXAMPLES / "cv.txt")
STRATA = "{Onset, Max} >> NoCoda, Dep"

CASES = [
    Case(
        evaluate, (CV,), {"ranking": STRATA}, ["evaluate", EXAMPLES / "cv.txt", "--ranking", STRATA]
    ),
    Case(evaluate, (CV,), {"ranking": [("Onset", "Max"), "NoCoda", "Dep"]}),
    Case(generate_syllables, (), {"length": 2}, ["syllables", "--length", 2]),
    Case(learn_mixture, SAMPLE, {}, ["mixture", *NAMED]),
    Case(
        learn_mixture,
        SAMPLE,
        {"features": [], "noise": 0.0},
        ["mixture", *NAMED, "--features", "", "--noise", 0],
    ),
    Case(
        learn_mixture,
        SAMPLE,
        {"method": "betweenness", "seed": 3},
        ["mixture", *NAMED, "--method", "betweenness", "--seed", 3],
    ),
    Case(
        learn_mixture,
        (read_tableaux(DELETION), read_observations(SPEAKERS)),
        {},
        ["mixture", DELETION, "--data", SPEAKERS],
    ),
    Case(learn_mixture, SAMPLE, {"kind": "varying"}, ["mixture", *NAMED, "--kind", "varying"]),
    Case(build_graph, SAMPLE),
    Case(
        split_clusters,
        (GRAPH,),
        {"weighted": True, "min_cluster": 9},
        ["graph", *NAMED, "--weighted", "--min-cluster", 9],
    ),
    Case(construct_hypotheses, (split_clusters(GRAPH),), {"seed": 1}),
    Case(fewest_grammars, SAMPLE, {}, ["fewest", *NAMED]),
    Case(run_trials, (SAMPLE[0], STUDY), {"start": 3}),
    Case(
        simulate,
        (SAMPLE[0], STUDY),
        {},
        ["simulate", FILE, "--languages", 2, "--pairs", 4, "--trials", 2],
    ),
]
