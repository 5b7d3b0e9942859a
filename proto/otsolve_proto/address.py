"""``HOST:PORT``, as the server and the clients both read it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

from otsolve.runtime.errors import InputError

DEFAULT = "127.0.0.1:50051"


@dataclass(frozen=True)
class Address:
    """Where a server listens.

    >>> address = Address.parse("[::1]:50051")
    >>> address.host, address.is_loopback
    ('::1', True)
    """

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``HOST:PORT``, with an IPv6 host in square brackets."""
        found = re.fullmatch(r"(?:\[([\w:.%]+)\]|([\w.-]+)):(\d{1,5})", text.strip(), re.ASCII)
        if not found or int(found[3]) > 65535:
            raise InputError(f'"{text}" is not an address (write HOST:PORT, such as {DEFAULT})')
        return cls((found[1] or found[2]).lower(), int(found[3]))

    @property
    def is_loopback(self) -> bool:
        """Whether this is surely this machine alone. No name is looked up to find out."""
        with suppress(ValueError):
            return ip_address(self.host).is_loopback
        return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
