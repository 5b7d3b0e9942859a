"""Learning underlying representations along with weights (Jesney, Pater and Staubs 2009)."""
