"""The ways to compute a noisy grammar's probabilities, with their errors and gradients."""
