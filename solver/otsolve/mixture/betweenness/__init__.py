"""The mixture learner of Bane, Kirby, Riggle and Sylak (2011)."""
