"""The mixture learner that searches for the most probable set of grammars."""
