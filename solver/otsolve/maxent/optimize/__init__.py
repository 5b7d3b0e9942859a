"""Minimising a smooth objective within bounds."""
