"""Random MaxEnt problems, and the objective written out plainly to judge the library by."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax

from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Candidate, Tableau, Tableaux


def problem(seed, *, inputs=12, width=5, hidden=False, real=False, sparse=False, tokens=30, rate=1):
    """Ragged tableaux, with counts drawn from a grammar. C0 is faithfulness."""
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 7, inputs)
    violations = random.poisson(rate, (sizes.sum(), width)).astype(float)
    if real:
        violations *= random.normal(size=violations.shape)
    starts = np.append(0, sizes.cumsum())
    harmonies = np.split(-violations @ random.exponential(0.7, width), starts[1:-1])
    drawn = np.concatenate([random.multinomial(tokens, softmax(h)) for h in harmonies])
    tableaux = Tableaux(
        Constraints(tuple(f"C{i}" for i in range(width)), faithfulness=("C0",)),
        inputs=tuple(map(str, range(inputs))),
        starts=starts,
        outputs=tuple(str(random.integers(3) if hidden else c) for c in range(len(drawn))),
        violations=csr_array(violations) if sparse else violations,
        frequencies=np.zeros(len(drawn)),
    )
    return tableaux.with_frequencies(np.bincount(tableaux.forms.of, drawn))


def contest(names, *tableaux):
    """Tableaux from rows of (output, violations, frequency)."""
    return Tableaux.of(
        names, [Tableau(f"in{t}", [Candidate(*r) for r in rows]) for t, rows in enumerate(tableaux)]
    )


def coin(heads, tails):
    """One constraint and two candidates, so that the best weight is log(heads / tails)."""
    return contest("A", [("heads", [0], heads), ("tails", [1], tails)])


def plain_loss(tableaux, weights):
    loss = 0.0
    for tableau in tableaux:
        harmonies = np.array([-np.dot(row.violations, weights) for row in tableau.candidates])
        outputs = np.array([row.output for row in tableau.candidates])
        for row in tableau.candidates:
            if row.frequency:
                form = logsumexp(harmonies[outputs == row.output])
                loss -= row.frequency * (form - logsumexp(harmonies))
    return loss


def plain_objective(tableaux, prior, weights):
    total = plain_loss(tableaux, weights)
    for name, weight in zip(tableaux.constraints, weights, strict=True):
        away = weight - prior.mu_of.get(name, prior.mu)
        total += away**2 / (2 * prior.sigma2_of.get(name, prior.sigma2)) + prior.l1 * abs(away)
        total += prior.bias * weight * (1 if name in tableaux.constraints.faithfulness else -1)
    return total


def weights(fit):
    return np.array(list(fit.weights.values()))
