"""The fonts in which Graphviz sets text on Linux, where a machine may have none at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

_SYSTEM = "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"
_STDERR = 2
_ONE_AT_A_TIME = Lock()


@contextmanager
def ipa_fonts() -> Iterator[None]:
    """Let fontconfig find matplotlib's DejaVu Sans, which has the IPA, and the system's fonts.

    It is also silenced: the one in pygraphviz's wheel warns of any newer system's own settings.
    """
    with _ONE_AT_A_TIME, ExitStack() as stack:
        if sys.platform == "linux":
            if "FONTCONFIG_FILE" not in os.environ:
                settings = Path(stack.enter_context(TemporaryDirectory()), "fonts.conf")
                settings.write_text(_settings(), "utf-8")
                os.environ["FONTCONFIG_FILE"] = str(settings)
                stack.callback(os.environ.pop, "FONTCONFIG_FILE", None)
            stderr = os.dup(_STDERR)
            stack.callback(os.close, stderr)
            stack.callback(os.dup2, stderr, _STDERR)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), _STDERR)
        yield


def _settings() -> str:
    matplotlib = find_spec("matplotlib")  # found without the time that importing it takes
    assert matplotlib is not None
    bundled = Path(matplotlib.origin or "").parent / "mpl-data" / "fonts" / "ttf"
    folders = "".join(f"<dir>{escape(str(folder))}</dir>" for folder in (bundled, *_SYSTEM))
    return f'<fontconfig>{folders}<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>'
