"""MaxEnt grammars, and distributions over underlying representations."""
