from .async_stream import AsyncStream as AsyncStream
from .asynchronous import AsyncClient as AsyncClient
from .blocking import Client as Client
