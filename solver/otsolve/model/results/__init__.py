"""What the operations return: plain frozen data, one module per subject."""
