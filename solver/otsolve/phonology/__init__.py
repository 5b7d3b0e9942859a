"""Segments and features, patterns, GEN and CON."""
