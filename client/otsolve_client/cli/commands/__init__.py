"""The commands: each reads its input, calls one operation and shows the result."""
