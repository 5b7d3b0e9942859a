"""Finding GEN and the constraints that map the URs to the words."""
