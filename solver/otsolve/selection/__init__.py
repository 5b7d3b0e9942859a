"""Cross-validation, comparison and bootstrap of probabilistic grammars."""
