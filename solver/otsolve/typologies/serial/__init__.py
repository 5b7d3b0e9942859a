"""Harmonic Serialism (McCarthy 2000, 2010): GEN makes one change, and EVAL feeds it the winner."""
