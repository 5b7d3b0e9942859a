from otsolve.formats.project.reader import read_project
from otsolve.lexicon.learn.learning import learn_urs
from otsolve.lexicon.learn.prediction import predict_words
from otsolve.lexicon.learn.richness import rich_base
from otsolve.lexicon.learn.tableaux import ur_tableaux
from otsolve.lexicon.learn.validation import cross_validate_urs
from otsolve.model.prior import Prior
from otsolve.model.project import Word
from tests.parity.case import Case
from tests.running import EXAMPLES

NAMES = "dutch", "paka", "french", "turkish"
DUTCH, PAKA, FRENCH, TURKISH = (EXAMPLES / f"{name}.toml" for name in NAMES)
dutch, paka, french, turkish = map(read_project, (DUTCH, PAKA, FRENCH, TURKISH))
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
    Case(
        predict_words,
        (dutch, weights, ["wug-PL"]),
        {"heard": [Word("wug", "pat")]},
        ["ur", "predict", DUTCH, "wug-PL", "--heard", "wug=pat"],
    ),
    Case(learn_urs, (turkish,), argv=["ur", "learn", TURKISH]),
    Case(
        cross_validate_urs,
        (turkish,),
        {"folds": 2, "urs": "allomorphs"},
        ["ur", "cross-validate", TURKISH, "-k", "2", "--urs", "allomorphs"],
    ),
    Case(ur_tableaux, (dutch,), argv=["ur", "tableaux", DUTCH]),
]
