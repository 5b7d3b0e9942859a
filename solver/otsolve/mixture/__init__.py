"""Separating a mixed sample into the grammars that produced it."""
