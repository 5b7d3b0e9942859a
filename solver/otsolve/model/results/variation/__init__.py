"""Results of the models that give a form a probability."""
