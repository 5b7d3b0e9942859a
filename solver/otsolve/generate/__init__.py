"""Generators of candidates and their violations."""
