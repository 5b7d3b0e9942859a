"""Writing a file whole or not at all."""

import os
import shutil
from pathlib import Path

from otsolve.runtime.errors import InputError


def write_atomically(path: str | Path, data: bytes) -> None:
    """Write beside ``path`` and then rename, so that a failure leaves any old file as it was.

    A link is followed, an old file keeps its permissions, and a device or pipe is written to.
    """
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except FileNotFoundError:
        raise InputError(f"{path}: its folder does not exist (create it first)", "path") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})", "path") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".otsolve-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
