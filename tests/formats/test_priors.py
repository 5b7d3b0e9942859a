"""Tables of priors."""

import pytest

from otsolve.formats.files import read_priors


@pytest.mark.parametrize(
    ("text", "spread"),
    [
        ("Constraint,Mu,Sigma\nB,1,3\nA,0,2\n", None),
        ("σ²|name|μ\n4|A|0\n9|B|1\n", None),
        ("Priors\nname;mean;Sigma^2\nA;0;4,0\nB;1;9\n", "sigma2"),
        ("A|0|2\nB|1|3\n", "sigma"),
        ("A|0|4\nB|1|9\n", "sigma2"),
    ],
)
def test_priors_go_by_name_and_by_what_the_spread_is_called(saved, text, spread):
    prior = read_priors(saved(text), spread=spread)
    assert (prior.mu_of, prior.sigma2_of) == ({"A": 0, "B": 1}, {"A": 4, "B": 9})


@pytest.mark.parametrize(
    ("text", "spread", "message"),
    [
        ("A|0|2\n", None, "row 1, column 3: with no header, this could be σ or σ²"),
        ("name,mu,sigma\nA,0,2\n", "sigma2", "row 1: both σ and σ² are named"),
        ("name,mu,width\nA,0,2\n", None, 'row 1, column 3: "width" is not mu, sigma or sigma2'),
        ("name,mu,sigma2\nA,0,100,000\n", None, "row 2, column 4: this cell is under no heading"),
        ("name,mu,mu,sigma2\nA,0,1,2\n", None, 'row 1, column 2: "mu" is given twice'),
        ("name,mu,sigma\nA,0,-2\n", None, "row 2, column sigma: sigma is -2"),
        ("A|low|2\nB|0|2\n", "sigma", 'row 1, column 2: "low" is not a number'),
        ("A|0|2\nA|0|3\n", "sigma", 'row 2, column 1: "A" has a prior on row 1 too'),
    ],
)
def test_bad_priors_are_refused(refusal, text, spread, message):
    assert refusal(read_priors, text, spread=spread).startswith(message)
