import math
from pathlib import Path

import pytest

from otsolve.formats.grammar import read_grammar, write_grammar
from otsolve.maxent.fit import fit_maxent
from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.render.json import to_json
from otsolve.runtime.errors import InputError
from tests.maxent.maxent_problems import problem


def test_version_1_stays_readable():
    prior = Prior(100, l1=0.5, lower=-math.inf, sigma2_of={"Max": math.inf}, mu_of={"*Cʔ": 2})
    saved = read_grammar(Path(__file__).with_name("grammar-v1.json"))
    assert saved == Grammar({"*Cʔ": 2.25, "Max": -0.5}, prior)


def test_a_grammar_and_a_whole_fit_both_load_exactly(tmp_path):
    fit = fit_maxent(problem(40), Prior(math.inf, lower_of={"C1": -math.inf}, fixed={"C2": 1}))
    write_grammar(fit.grammar, tmp_path / "grammar.json")
    (tmp_path / "fit.json").write_text(to_json(fit), encoding="utf-8")
    assert read_grammar(tmp_path / "grammar.json") == fit.grammar
    assert read_grammar(tmp_path / "fit.json") == fit.grammar


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"weights": {"A": 1,}}', "row 2: this is not JSON"),
        ("[1]", "not a grammar"),
        pytest.param("[" * 100_000, "not a grammar", id="deep"),
        ('{"format": "other", "weights": {"A": 1}}', "not a grammar"),
        ('{"version": 2, "weights": {"A": 1}}', "has version 2, "),
        ('{"weights": [1]}', "weights must be an object"),
        ('{"weights": {"A": "1"}}', '"A" in weights must be a finite number'),
        ('{"weights": {"A": NaN}}', "finite number"),
        ('{"weights": {"A": 1, "A": 2}}', '"A" is given 2 times'),
        ('{"weights": {"A": 1}, "prior": {"sigma": 1}}', 'did you mean "sigma2"'),
        ('{"weights": {"A": 1}, "prior": {"sigma2": -1}}', "sigma2 must be"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    (path := tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        read_grammar(path)
