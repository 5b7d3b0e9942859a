import math

import pytest

from otsolve.formats.files import read
from otsolve.formats.grammar import read_any_grammar
from otsolve.formats.praat.strategies import parse_strategy, to_strategy
from otsolve.maxent.prediction import predict_maxent
from otsolve.model.grammar import Grammar
from otsolve.model.stochastic import NoiseVariant, StochasticGrammar
from otsolve.runtime.errors import InputError
from otsolve.stochastic.prediction import predict_stochastic
from tests.praat import run_praat
from tests.running import EXAMPLES

tableaux = read(EXAMPLES / "cv.txt")
VALUES = dict(zip(tableaux.constraints, [1.3, 0.4, 1.0, 0.2], strict=True))
DRAWS = 20_000


def predicted(grammar):
    if isinstance(grammar, Grammar):
        return [form.predicted for form in predict_maxent(tableaux, grammar.weights).predictions]
    return [form.predicted for form in predict_stochastic(tableaux, grammar).predictions]


def typed(strategy, value=3):
    return f'"ooTextFile" "OTGrammar 2" {strategy} 0 2 "A" {value} 9 1 "B" 20 9 1 0 1 "a" 1 "x" 0 1'


@pytest.mark.parametrize(
    ("grammar", "noise"),
    [
        (StochasticGrammar(VALUES), 2),
        (StochasticGrammar(VALUES, noise=0.5), 2),
        (StochasticGrammar(VALUES, "hg"), 2),
        (StochasticGrammar(VALUES, "hg", variant=NoiseVariant(clip=True)), 2),
        (StochasticGrammar(VALUES, "hg", 0.5, NoiseVariant(exponential=True)), 0.5),
        (Grammar(VALUES), 0),
    ],
)
def test_praat_gives_a_written_grammar_the_same_output_distributions(grammar, noise, tmp_path):
    content, notes = to_strategy(tableaux, grammar)
    assert (f"in Praat, set the evaluation noise to {noise}" in notes) == (noise != 2)
    expected = predicted(grammar)
    assert predicted(parse_strategy(content.decode(), "g")) == pytest.approx(expected, abs=1e-9)
    (tmp_path / "g.OTGrammar").write_bytes(content)
    counts = run_praat(
        tmp_path,
        "random_initializeWithSeedUnsafelyButPredictably (1)",
        'grammar = Read from file: "g.OTGrammar"',
        'Save as text file: "saved.OTGrammar"',
        f"To output Distributions: {DRAWS}, {noise}",
        f"for row to {len(expected)}",
        "count = Get value: row, 1",
        "appendInfoLine: count",
        "endfor",
    )
    assert [float(count) / DRAWS for count in counts] == pytest.approx(expected, abs=0.015)
    if noise in (0, 2):
        saved = read_any_grammar(tmp_path / "saved.OTGrammar")
        assert predicted(saved) == pytest.approx(expected, abs=1e-9)


def test_the_ranking_values_are_read_and_not_the_disharmonies():
    old = '"ooTextFile" "OTGrammar" ! <LinearOT>\n2 "A" 3 9 "B" 1/2 9 0 1 "a" 1 "x" 0 3'
    assert parse_strategy(old, "g") == StochasticGrammar({"A": 3, "B": 0.5})
    weights = parse_strategy(typed("<ExponentialMaximumEntropy>"), "g").weights
    assert weights == {"A": math.exp(3), "B": math.exp(20)}
    high = parse_strategy(typed("<PositiveHG>", 50), "g")
    assert high == StochasticGrammar({"A": 50, "B": 20}, "hg", 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (typed("<Harmonic>"), 'g: .* "Harmonic" .did you mean "HarmonicGrammar"'),
        (typed("<PositiveHG>"), 'noisy weight of "A"'),
        (typed("<ExponentialMaximumEntropy>", 1000), "under 700"),
        (typed("<MaximumEntropy>", "1e999"), "finite"),
        (typed("<LinearOT>", "--undefined--"), "row 1: .* not a number"),
    ],
)
def test_what_cannot_be_read_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_strategy(text, "g")


def test_what_praat_cannot_hold_is_refused_or_named():
    with pytest.raises(InputError, match="only to the weights"):
        to_strategy(tableaux, StochasticGrammar(VALUES, "hg", variant=NoiseVariant(site="cells")))
    [note] = to_strategy(tableaux, StochasticGrammar(VALUES, slip=0.25))[1]
    assert "slip rate of 0.25" in note
