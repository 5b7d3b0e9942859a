"""Mixtures of MaxEnt grammars: dialects that each vary."""
