import otsolve
from otsolve import ErcSet, read_tableaux
from tests.parity.case import Case
from tests.running import EXAMPLES

FILE = EXAMPLES / "cv.txt"
CV = read_tableaux(FILE)
CYCLE = ErcSet.parse("WLe", "eWL", "LeW")
TYPED = ["--erc", "WLe", "--erc", "eWL", "--erc", "LeW"]
ORDER = ["Onset", "Max", "Dep", "NoCoda"]
WEIGHTS = {"Onset": 3.0, "NoCoda": 0.5, "Max": 2.0, "Dep": 1.0}

CASES = [
    Case(otsolve.check, (CV,), {}, ["check", FILE]),
    Case(otsolve.check, (CYCLE,), {"engine": "cp-sat"}, ["check", *TYPED, "--engine", "cp-sat"]),
    Case(otsolve.rank, (CV,), {}, ["rank", FILE]),
    Case(
        otsolve.rank,
        (CV.declare(faithfulness=["Max", "Dep"]),),
        {"bias": "lfcd"},
        ["rank", FILE, "--bias", "lfcd", "--faithfulness", "Max,Dep"],
    ),
    Case(otsolve.basis, (CV,), {"kind": "mib"}, ["basis", FILE, "--kind", "mib"]),
    Case(otsolve.dominations, (CV,), {}, ["dominations", FILE]),
    Case(otsolve.rankings, (CV,), {}, ["rankings", FILE]),
    Case(otsolve.rankings, (CV,), {"engine": "cp-sat"}, ["rankings", FILE, "--engine", "cp-sat"]),
    Case(
        otsolve.rankings,
        (CV,),
        {"onto": ["Onset", "Max"], "limit": 1},
        ["rankings", FILE, "--onto", "Onset,Max", "--limit", 1],
    ),
    Case(
        otsolve.count,
        (CV.declare(a_priori="Max >> Onset"),),
        {},
        ["count", FILE, "--a-priori", "Max >> Onset"],
    ),
    Case(otsolve.sample, (CV,), {"n": 5, "seed": 3}, ["sample", FILE, "-n", 5, "--seed", 3]),
    Case(
        otsolve.compare,
        (CV, ErcSet.parse("WLee", constraints=CV.constraints)),
        {},
        ["compare", FILE, "--with-erc", "WLee"],
    ),
    Case(otsolve.repair, (CYCLE,), {}, ["repair", *TYPED]),
    Case(otsolve.predict, (CV,), {}, ["predict", FILE]),
    Case(otsolve.hg_weights, (CV,), {}, ["hg", "weights", FILE]),
    Case(otsolve.hg_typology, (CV,), {}, ["hg", "typology", FILE]),
    Case(otsolve.typology, (CV,), {"basis": True}, ["typology", FILE, "--basis"]),
    Case(otsolve.ranking_arguments, (CV,), {}, ["basis", FILE, "--tableaux"]),
    Case(
        otsolve.evaluate,
        (CV,),
        {"inputs": ["ip"], "columns": ["Max"], "contenders": True, "layout": "violation"},
        ["evaluate", FILE, "--input=ip", "--columns=Max", "--contenders", "--layout=violation"],
    ),
    Case(otsolve.t_order, (CV,), {}, ["t-order", FILE]),
    Case(otsolve.contenders, (CV,), {}, ["contenders", FILE]),
    Case(
        otsolve.evaluate,
        (CV,),
        {"ranking": ORDER},
        ["evaluate", FILE, "--ranking", " >> ".join(ORDER)],
    ),
    Case(
        otsolve.evaluate,
        (CV,),
        {"weights": WEIGHTS},
        ["evaluate", FILE, *(f"--weight={name}={weight}" for name, weight in WEIGHTS.items())],
    ),
]
