"""Typed tableaux, held against the GEN and CON that a project declares."""
