"""GEN: each change that the words need, widened to a small and simple natural class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import Change
from otsolve.lexicon.discover.sounds import EDGE, Sounds
from otsolve.model.project import Changes


def changes_for(sounds: Sounds, needed: Iterable[Change], start: Changes) -> Changes:
    """The settings under which a candidate may have any of these changes."""
    pairs = {(old, new) for _, old, new in needed}
    swapped = [(old[0], new[0]) for old, new in pairs if old and new]
    added = [new for old, new in pairs if not old]
    features = {
        feature: _covering(sounds, changing)
        for feature, values in sorted(sounds.values.items())
        if (changing := [s for pair in swapped if len({*values[[*pair]]}) > 1 for s in pair])
    }
    insertable = sorted({sounds.symbols[segment] for run in added for segment in run})
    return replace(
        start,
        features=features,
        delete=_covering(sounds, [old[0] for old, new in pairs if not new]),
        insert=normalize("NFC", " ".join(insertable)),
        insertions=max(map(len, added), default=1),
    )


def _covering(sounds: Sounds, segments: Sequence[int]) -> str:
    if not segments:
        return ""
    covers = sounds.members[:, segments].all(axis=1) & ~sounds.members[:, EDGE]
    sizes = sounds.members.sum(axis=1) + [natural.bits for natural in sounds.classes]
    return sounds.classes[np.where(covers, sizes, np.inf).argmin()].text()
