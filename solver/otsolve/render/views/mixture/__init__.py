"""Views of mixtures of grammars, and of the graph behind the betweenness method."""
