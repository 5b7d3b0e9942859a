"""Back ends, which set a document or a picture in one format each, and alone escape text."""
