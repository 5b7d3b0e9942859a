"""What the readers and writers of tables share."""
