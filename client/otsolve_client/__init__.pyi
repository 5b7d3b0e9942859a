from .asynchronous import AsyncClient as AsyncClient
from .asynchronous import AsyncStream as AsyncStream
from .blocking import Client as Client
