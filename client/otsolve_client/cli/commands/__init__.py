"""The commands. Each module declares those of one subject, in a group called ``commands``."""
