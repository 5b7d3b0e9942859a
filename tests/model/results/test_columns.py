import numpy as np
import pytest

from otsolve.model.results.columns import Columns

ROWS = (("b", 0.5), ("a", 1.5), ("b", 2.5))
COLUMNS = Columns(lambda *row: row, ("ab", np.array([1, 0, 1])), np.array([0.5, 1.5, 2.5]))


@pytest.mark.parametrize("index", [0, 2, -1, np.int64(1), slice(1, None), slice(None, None, -2)])
def test_columns_index_as_a_tuple_does(index):
    assert COLUMNS[index] == ROWS[index]


def test_columns_read_and_compare_as_a_tuple_does():
    assert (len(COLUMNS), list(COLUMNS), repr(COLUMNS)) == (3, list(ROWS), repr(ROWS))
    assert ROWS == COLUMNS != ROWS[:2]
    assert type(COLUMNS[0][1]) is float
    with pytest.raises(IndexError):
        COLUMNS[3]
