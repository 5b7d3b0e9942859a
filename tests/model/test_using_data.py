"""Data and results behave as Python's own objects lead one to expect."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array, csr_matrix

import otsolve
from otsolve import Constraints, Erc, ErcSet, InputError, Observation, Tableaux

CANDIDATES = {"tak": {"tak": [1, 0], "ta": [0, 1]}, "é": {"é": [0, 0], "": [0, 1]}}
TABLEAUX = Tableaux.from_dict(["NoCoda", "Max"], CANDIDATES)


def holding(violations, frequencies=(3, 1)):
    return Tableaux(Constraints(("A", "B")), ("x",), [0, 2], ("a", "b"), violations, frequencies)


def read_only_view(array):
    view = array.view()
    view.flags.writeable = False
    return view


@pytest.mark.parametrize("given_as", [np.asarray, read_only_view, np.transpose])
def test_a_later_change_to_the_callers_arrays_reaches_no_fit(given_as):
    violations, frequencies = np.eye(2), np.array([3.0, 1.0])
    fit = otsolve.fit_maxent(tableaux := holding(given_as(violations), frequencies))
    violations[:], frequencies[:] = 7, 7
    assert tableaux == holding(np.eye(2))
    assert [p.predicted for p in fit.predictions] == pytest.approx([0.75, 0.25], abs=1e-3)


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix, coo_array])
def test_sparse_violations_are_owned_too(sparse):
    tableaux = holding(violations := sparse(np.eye(2)))
    violations.data[:] = 7
    assert tableaux.dense.tolist() == [[1, 0], [0, 1]]
    with pytest.raises(ValueError, match="read-only"):
        tableaux.violations.data[0] = 7


@pytest.mark.parametrize("name", ["violations", "frequencies", "starts", "dense", "tableau_of"])
def test_the_arrays_are_read_only(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(TABLEAUX, name)[0] = 1


def test_a_changed_copy_shares_the_violations():
    assert TABLEAUX.observe({"tak": "ta"}).violations is TABLEAUX.violations
    sparse = holding(csr_array(np.eye(2)))
    assert np.shares_memory(sparse.most_frequent().violations.data, sparse.violations.data)


def test_a_tableau_is_found_by_its_input():
    assert (TABLEAUX["tak"], TABLEAUX["e\u0301"]) == (TABLEAUX[0], TABLEAUX[np.int64(-1)])
    assert ("tak" in TABLEAUX, "ta" in TABLEAUX, TABLEAUX[0] in TABLEAUX) == (True, False, True)
    with pytest.raises(InputError, match='did you mean "tak"'):
        TABLEAUX["tac"]


def test_winners_may_be_observed_as_a_dict_and_the_account_says_so():
    read = replace(TABLEAUX, reading=replace(TABLEAUX.reading, winners="the ☞ marks"))
    heard = read.observe({"tak": "ta"})
    assert heard.observations() == (Observation("tak", "ta"),)
    assert heard.account.endswith("winners from 1 observation.")
    assert "1 observation, the most frequent only" in heard.most_frequent().account


def test_a_verdict_is_true_if_the_data_are_consistent():
    for operation in otsolve.check, otsolve.rank, otsolve.count, otsolve.basis, otsolve.rankings:
        assert operation(ErcSet.parse("WL"))
        assert not operation(ErcSet.parse("WL", "LW"))


def test_any_other_result_says_what_to_read_for_a_truth_value():
    with pytest.raises(TypeError, match="entails, entailed, equivalent"):
        bool(otsolve.compare(ErcSet.parse("WL"), ErcSet.parse("LW")))


def test_printing_gives_the_readable_text():
    heard = TABLEAUX.observe({"tak": "ta"})
    for value in heard, otsolve.check(heard), otsolve.fit_maxent(heard), otsolve.typology(heard):
        assert "\n" in (text := str(value))
        assert "tak" in text or "NoCoda" in text
        assert "=(" not in text
    assert (str(Erc.parse("WL")), str(otsolve.check(heard).ranking)) == ("WL", "NoCoda >> Max")


def test_strata_can_be_evaluated():
    heard = TABLEAUX.observe({"tak": "ta"})
    assert otsolve.evaluate(heard, ranking=otsolve.rank(heard).strata).winners == ("ta", "é")
