"""Tokens, keys and certificates, read in the same way at both ends of a connection."""

import os
import re
from pathlib import Path

from otsolve.runtime.errors import InputError

FilePath = str | os.PathLike[str]


def read_file(path: FilePath) -> bytes:
    """The contents of a token, key or certificate file."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def find_token(token: str | None = None, file: FilePath | None = None) -> str | None:
    """The token given, or else the one in ``OTSOLVE_TOKEN_FILE`` or ``OTSOLVE_TOKEN``.

    >>> find_token(" s3cret ")
    's3cret'
    """
    if token is None and (file := file or os.environ.get("OTSOLVE_TOKEN_FILE")):
        token = read_file(file).decode("utf-8-sig", "replace")
    if token is None and not (token := os.environ.get("OTSOLVE_TOKEN")):
        return None
    if not re.fullmatch("[!-~]+", token := token.strip()):
        place = f"{file}: " if file else ""
        raise InputError(f"{place}a token is one word of ASCII letters, digits and punctuation")
    return token
