"""A checkpoint of a study: a line that says which study it is, then a line of JSON for each trial.

Lines are only ever appended, so an interruption can spoil none but the last.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from otsolve.formats.text import read_bytes
from otsolve.model.errors import InputError
from otsolve.model.results.simulation import Study, Trial
from otsolve.model.tableaux import Tableaux


def fingerprint(tableaux: Tableaux, study: Study) -> str:
    """A digest of all that decides a trial. The number of trials does not, and so can grow."""
    labels = version("otsolve"), replace(study, trials=1), tableaux.constraints, tableaux.outputs
    numbers = tableaux.starts.tobytes() + tableaux.dense.tobytes()
    return sha256(ascii(labels).encode() + numbers).hexdigest()[:16]


class Checkpoint:
    """The trials in a file, which must be new or else from the study with this fingerprint.

    >>> checkpoint = Checkpoint(getfixture("tmp_path") / "trials.jsonl", "f00d")
    >>> checkpoint.extend([Trial("likelihood", False, 2, 30, 0, 2, 2, 0.0, 0.0)])
    >>> Checkpoint(checkpoint.path, "f00d").trials
    [Trial(method='likelihood', speakers=False, languages=2, pairs=30, number=0, ...)]
    """

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self.trials = path, list[Trial]()
        header = json.dumps({"otsolve_study": fingerprint}).encode()
        with self._reporting():
            if not path.exists() or not path.stat().st_size:
                path.write_bytes(header)
        first, *lines = read_bytes(path).split(b"\n")
        if first != header:
            raise InputError(
                f"{path}: this is not a checkpoint of the same study on the same tableaux "
                "(restore the settings, or name another file)",
                "checkpoint",
            )
        for line in lines:
            with suppress(ValueError, TypeError, KeyError):  # a torn trial is simply run again
                position, fields = json.loads(line)
                if position == len(self.trials):
                    self.trials.append(Trial(**fields))

    def extend(self, trials: Iterable[Trial]) -> None:
        """Record each of these next trials as it arrives."""
        for trial in trials:
            with self._reporting(), self.path.open("ab") as file:
                file.write(b"\n" + json.dumps([len(self.trials), asdict(trial)]).encode())
            self.trials.append(trial)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}; name another file with "
                "--checkpoint)",
                "checkpoint",
            ) from None
