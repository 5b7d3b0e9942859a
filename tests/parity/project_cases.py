import otsolve
from tests.parity.case import Case
from tests.running import EXAMPLES

NGX, YAWELMANI = EXAMPLES / "ngx.toml", EXAMPLES / "yawelmani.toml"
ngx, yawelmani = map(otsolve.read_project, (NGX, YAWELMANI))
ranking = str(otsolve.check(yawelmani).ranking)

CASES = [
    Case(otsolve.check, (yawelmani,), argv=["check", YAWELMANI]),
    Case(otsolve.basis, (yawelmani,), argv=["basis", YAWELMANI]),
    Case(otsolve.count, (yawelmani,), argv=["count", YAWELMANI]),
    Case(otsolve.hg_weights, (yawelmani,), argv=["hg", "weights", YAWELMANI]),
    Case(
        otsolve.evaluate,
        (yawelmani,),
        {"ranking": ranking},
        ["evaluate", YAWELMANI, "--ranking", ranking],
    ),
    Case(otsolve.learn_mixture, (yawelmani,), argv=["mixture", YAWELMANI]),
    Case(otsolve.typology, (ngx,), argv=["typology", NGX]),
    Case(otsolve.t_order, (ngx,), argv=["t-order", NGX]),
    Case(otsolve.generate_tableaux, (ngx,), {"candidates": "hg"}),
    Case(otsolve.define_constraints, (ngx,), argv=["constraints", NGX]),
    Case(otsolve.define_constraints, (), argv=["constraints"]),
]
