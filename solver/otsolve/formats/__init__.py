"""Reading and writing the files that phonologists have, one module per format."""
