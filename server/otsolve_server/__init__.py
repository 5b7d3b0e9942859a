"""The otsolve gRPC server."""
