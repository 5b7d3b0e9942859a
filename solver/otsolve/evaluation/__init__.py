"""Tableaux under a grammar, cut down to what a paper shows."""
