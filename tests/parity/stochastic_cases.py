from otsolve.formats.files import read_tableaux
from otsolve.formats.project.reader import read_project
from otsolve.model.stochastic import NoiseVariant, StochasticGrammar
from otsolve.stochastic.fit import fit_stochastic
from otsolve.stochastic.prediction import predict_stochastic, simulate_stochastic
from otsolve.stochastic.selection import (
    bootstrap_stochastic,
    compare_frameworks,
    cross_validate_stochastic,
)
from tests.parity.case import Case
from tests.running import EXAMPLES

DELETION, FEET, CODAS = (EXAMPLES / name for name in ("deletion.txt", "feet.csv", "codas.toml"))
deletion, feet, codas = read_tableaux(DELETION), read_tableaux(FEET), read_project(CODAS)
values = {"Trochee": 2.0, "Iamb": 0.5, "AlignLeft": 0.0, "AlignRight": 1.0}
typed = [f"--value={name}={value}" for name, value in values.items()]
by_cell = NoiseVariant(site="cells", clip=True)

CASES = [
    Case(fit_stochastic, (deletion,), {}, ["stochastic", "fit", DELETION]),
    Case(fit_stochastic, (codas, "ot"), {"noise": 1}, ["stochastic", "fit", CODAS, "--noise=1"]),
    Case(
        fit_stochastic,
        (deletion, "hg"),
        {"variant": NoiseVariant(), "negative": True},
        ["stochastic", "fit", DELETION, "--model=hg", "--no-clip", "--negative"],
    ),
    Case(
        predict_stochastic,
        (feet, StochasticGrammar(values, slip=0.1)),
        {"error": 1e-9},
        ["stochastic", "predict", FEET, *typed, "--slip=0.1", "--error=1e-9"],
    ),
    Case(
        simulate_stochastic,
        (feet, StochasticGrammar(values, "hg", variant=by_cell)),
        {"n": 9},
        ["stochastic", "simulate", FEET, *typed, "--model=hg", "--noise-on=cells", "--clip", "-n9"],
    ),
    Case(
        cross_validate_stochastic,
        (deletion,),
        {"folds": 2, "sigma2": [1, 100], "restarts": 0},
        ["stochastic", "cross-validate", DELETION, "-k2", "--sigma2=1,100", "--restarts=0"],
    ),
    Case(
        bootstrap_stochastic,
        (deletion,),
        {"replicates": 3},
        ["stochastic", "bootstrap", DELETION, "-n3"],
    ),
    Case(compare_frameworks, (deletion,), {"folds": 2}, ["stochastic", "compare", DELETION, "-k2"]),
]
