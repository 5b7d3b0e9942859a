from otsolve.formats.project.reader import read_project
from otsolve.lexicon.learning import learn_urs, ur_tableaux
from otsolve.lexicon.prediction import predict_words
from otsolve.lexicon.richness import rich_base
from otsolve.model.prior import Prior
from tests.parity.case import Case
from tests.running import EXAMPLES

DUTCH, PAKA, FRENCH = (EXAMPLES / f"{name}.toml" for name in ("dutch", "paka", "french"))
dutch, paka, french = map(read_project, (DUTCH, PAKA, FRENCH))
weights = learn_urs(dutch).weights

CASES = [
    Case(learn_urs, (paka,), argv=["ur", "learn", PAKA]),
    Case(
        learn_urs,
        (french, Prior(sigma2=46, bias=1)),
        argv=["ur", "learn", FRENCH, "--sigma2", "46", "--bias", "1"],
    ),
    Case(rich_base, (dutch, weights), {"size": 5}, ["ur", "rich-base", DUTCH, "--size", "5"]),
    Case(
        predict_words,
        (dutch, weights, ["/bad/", "bad-PL"]),
        argv=["ur", "predict", DUTCH, "/bad/", "bad-PL"],
    ),
    Case(ur_tableaux, (dutch,), argv=["ur", "tableaux", DUTCH]),
]
