"""Harmonic Grammar: weights that fit the data, and the typology that weights give."""
