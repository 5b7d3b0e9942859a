"""Praat's OTGrammar and PairDistribution files."""
