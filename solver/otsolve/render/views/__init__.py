"""What each result says to a reader, as a document that any back end can set."""
