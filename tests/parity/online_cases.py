from otsolve.formats.files import read
from otsolve.formats.project.reader import read_project
from otsolve.model.stochastic import NoiseVariant
from otsolve.stochastic.online.learning import learn_online
from otsolve.stochastic.partial_orders.fit import (
    fit_partial_order,
    predict_partial_order,
    simulate_partial_order,
)
from otsolve.stochastic.partial_orders.selection import (
    bootstrap_partial_order,
    cross_validate_partial_order,
)
from tests.parity.case import Case
from tests.running import EXAMPLES

DELETION, NGX = EXAMPLES / "deletion.txt", EXAMPLES / "ngx.toml"
deletion, ngx = read(DELETION), read_project(NGX)
CHAIN = "*CT >> {Max, Max-Past}"

CASES = [
    Case(
        learn_online,
        (deletion,),
        {"rule": "magri", "trials": [40], "runs": 2, "start": {"Max": 98}},
        ["stochastic", "learn", DELETION, "--rule=magri", "--trials=40", "-n2", "--value=Max=98"],
    ),
    Case(
        learn_online,
        (deletion,),
        {"model": "hg", "variant": NoiseVariant(clip=True), "trials": [9], "runs": 1},
        ["stochastic", "learn", DELETION, "--model=hg", "--clip", "--trials=9", "-n1"],
    ),
    Case(
        predict_partial_order,
        (deletion, [CHAIN]),
        argv=["stochastic", "order", "predict", DELETION, "--ranking", CHAIN],
    ),
    Case(predict_partial_order, (ngx,), argv=["stochastic", "order", "predict", NGX]),
    Case(fit_partial_order, (deletion,), argv=["stochastic", "order", "fit", DELETION]),
    Case(
        simulate_partial_order,
        (deletion, [CHAIN]),
        {"n": 20},
        ["stochastic", "order", "simulate", DELETION, "--ranking", CHAIN, "-n", "20"],
    ),
    Case(
        cross_validate_partial_order,
        (deletion,),
        {"folds": 2},
        ["stochastic", "order", "cross-validate", DELETION, "-k", "2"],
    ),
    Case(
        bootstrap_partial_order,
        (deletion,),
        {"replicates": 2, "slip": 0.01},
        ["stochastic", "order", "bootstrap", DELETION, "-n", "2", "--slip", "0.01"],
    ),
]
