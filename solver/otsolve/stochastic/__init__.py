"""Grammars that vary: Stochastic OT, Noisy HG, partial orders and the online learners."""
