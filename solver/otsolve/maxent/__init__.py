"""MaxEnt grammars: the likelihood, its fit, and its predictions."""
