"""ERCs in bulk: where they come from, and what follows from them."""
