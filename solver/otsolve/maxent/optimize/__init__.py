"""Fitting weights to any ``Likelihood``: the prior, the optimiser, restarts and standard errors."""
