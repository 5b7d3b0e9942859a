"""Learning underlying representations (URs), and the grammar that pronounces them."""
