"""Stored checkpoints stay usable."""

from otsolve import Study, Tableaux
from otsolve.formats.trials import fingerprint


def test_a_study_has_the_fingerprint_that_the_first_release_gave_it():
    tableaux = Tableaux.from_dict(["Onset", "Dép"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    assert fingerprint(tableaux.declare(a_priori="Onset >> Dép"), Study()) == "73042b52e5876e5d"
