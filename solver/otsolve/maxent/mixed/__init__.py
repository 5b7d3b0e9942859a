"""Random effects: weights that differ between speakers, words, or the levels of any column."""
