from tests.serving import channel, client, server, stub

__all__ = ["channel", "client", "server", "stub"]
