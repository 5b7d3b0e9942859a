"""The Monte Carlo study of the mixture learners."""
