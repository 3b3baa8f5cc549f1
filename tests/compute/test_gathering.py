import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genewire.compute.gathering import leading_rows, pair_quantile, rearranged
from support import as_triangle, tied_matrices


@given(tied_matrices(), st.floats(0, 1))
def test_the_quantile_of_the_pairs_is_numpy_s(engine, matrix, share):
    expected = np.quantile(np.abs(matrix[np.triu_indices(len(matrix), 1)]).astype(float), share)
    assert pair_quantile(as_triangle(matrix), share, engine, "") == pytest.approx(
        expected, abs=1e-12
    )


@given(tied_matrices(), st.randoms())
def test_a_matrix_is_gathered_in_any_order(engine, matrix, random):
    order = np.array(random.sample(range(len(matrix)), len(matrix)))
    np.testing.assert_array_equal(leading_rows(as_triangle(matrix), 1, engine, ""), matrix[:1])
    found = rearranged(as_triangle(matrix), order, engine, "")
    np.testing.assert_array_equal(found, matrix[np.ix_(order, order)])
