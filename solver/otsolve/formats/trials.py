"""A checkpoint of a study: a line that says which study it is, then a line of JSON for each trial.

Lines are only ever appended, so an interruption can spoil none but the last.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path

from otsolve.formats.text import read_bytes
from otsolve.model.results.simulation import Study, Trial
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError

_DECLARED = "names", "abbreviations", "markedness", "faithfulness", "a_priori"


def fingerprint(tableaux: Tableaux, study: Study) -> str:
    """A digest of all that decides a trial. The number of trials does not, and so can grow.

    Stored checkpoints hold the digest, so the text that goes into it must never change.
    """
    declared = ", ".join(f"{name}={getattr(tableaux.constraints, name)!a}" for name in _DECLARED)
    design = replace(study, trials=1)
    labels = f"('0.1.0', {design!a}, Constraints({declared}), {tableaux.outputs!a})"
    numbers = tableaux.starts.tobytes() + tableaux.dense.tobytes()
    return sha256(labels.encode() + numbers).hexdigest()[:16]


class Checkpoint:
    """The trials in a file, which must be new or else from the study with this fingerprint.

    >>> checkpoint = Checkpoint(getfixture("tmp_path") / "trials.jsonl", "f00d")
    >>> checkpoint.extend([Trial("likelihood", False, 2, 30, 0, 2, 2, 0.0, 0.0)])
    >>> Checkpoint(checkpoint.path, "f00d").trials
    [Trial(method='likelihood', speakers=False, languages=2, pairs=30, number=0, ...)]
    """

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self.trials = path, list[Trial]()
        self._header = json.dumps({"otsolve_study": fingerprint}).encode()
        lines = read_bytes(path).splitlines() if os.path.lexists(path) else []
        if lines and lines[0] != self._header:
            raise InputError(
                f"{path}: this is not a checkpoint of the same study on the same tableaux "
                "(restore the settings, or name another file)",
                "checkpoint",
            )
        for line in lines[1:]:
            with suppress(ValueError, TypeError):  # a torn trial is simply run again
                position, fields = json.loads(line)
                if position == len(self.trials):
                    self.trials.append(Trial(**fields))

    def extend(self, trials: Iterable[Trial]) -> None:
        """Record each of these next trials as it arrives."""
        for trial in trials:
            line = b"\n" + json.dumps([len(self.trials), asdict(trial)]).encode()
            try:
                with self.path.open("ab") as file:
                    file.write(line if file.tell() else self._header + line)
            except OSError as error:
                raise InputError(
                    f"{self.path}: cannot be written ({error.strerror}; name another file with "
                    "--checkpoint)",
                    "checkpoint",
                ) from None
            self.trials.append(trial)
