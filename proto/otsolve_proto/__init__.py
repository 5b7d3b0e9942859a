"""The gRPC contract of otsolve, and the codec between its messages and library types."""
