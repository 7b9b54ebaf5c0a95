"""Python objects as inputs."""

import tracemalloc

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from certcheck.errors import InputError
from tests.io.files import BETA, SMALL, X, Y, from_arrays, matrix, save

NAMES = SMALL["feature_names"].tolist()
FRAME = pd.DataFrame(X, columns=NAMES, index=[f"s{row}" for row in range(40)])


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.array,
        pd.DataFrame,
        lambda X: pd.DataFrame(X).astype({3: "float32", 7: "Float64", 8: pd.SparseDtype(float, 0.0)}),
        scipy.sparse.csr_matrix,
        scipy.sparse.csc_array,
        scipy.sparse.coo_array,
        scipy.sparse.lil_array,
    ],
)
def test_kinds_of_matrix(convert):
    inputs = from_arrays(convert(X), Y.tolist(), BETA[:, None])
    np.testing.assert_array_equal(matrix(inputs.X), X)
    np.testing.assert_array_equal(inputs.beta_bar, BETA)
    assert (inputs.notes, inputs.feature_names) == ((), None)


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_datasets_and_memory_maps(tmp_path, mode):
    np.save(tmp_path / "X.npy", X)
    with h5py.File(save(tmp_path / "a.h5"), mode) as file:
        for stored in (file["X"], np.load(tmp_path / "X.npy", mmap_mode=mode)):
            np.testing.assert_array_equal(matrix(from_arrays(stored, file["y"]).X), X)


@pytest.mark.parametrize("convert", [np.asarray, lambda X: pd.DataFrame(X).assign(more=0.0)])
def test_x_is_not_copied_whole(convert):
    large = convert(np.ones((8000, 4000), dtype=np.int8))
    tracemalloc.start()
    total = sum(from_arrays(large, np.ones(8000)).X.map(lambda tile: tile.values.sum()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert total == 8000 * 4000
    assert peak < 8 * large.size / 4


@given(st.permutations(range(40)), st.permutations(range(60)))
def test_series_are_matched_by_label(rows, columns):
    labels = [f"g{column // 5}" for column in range(60)]
    inputs = from_arrays(
        FRAME,
        pd.Series(Y, FRAME.index).iloc[rows],
        pd.Series(BETA, NAMES).iloc[columns],
        groups=pd.Series(labels, NAMES, dtype="category").iloc[columns],
        weights=pd.Series(range(12), labels[::5]).sort_index(),
    )
    np.testing.assert_array_equal(inputs.y, Y)
    np.testing.assert_array_equal(inputs.beta_bar, BETA)
    assert (list(inputs.groups), list(inputs.weights), list(inputs.feature_names)) == (labels, [*range(12)], NAMES)


@pytest.mark.parametrize("dtype", [str, "S", object, np.dtypes.StringDType()])
def test_kinds_of_text(dtype):
    labels = np.array(["a", "bc"], dtype=dtype)
    inputs = from_arrays(X[:, :2], Y, groups=labels, feature_names=labels)
    assert list(inputs.groups) == list(inputs.feature_names) == ["a", "bc"]


def test_a_default_index_goes_by_position():
    np.testing.assert_array_equal(from_arrays(FRAME, pd.Series(Y)).y, Y)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((X.T, Y), "If X has a row a feature, transpose it"),
        ((X, None), "y is None"),
        (([[1, 2], [3]], [1, 2]), "rectangular"),
        (([[2**53 + 1, 0.5]], [1]), "cannot represent exactly"),
        ((np.array([[np.complex128(1j)]], dtype=object), [1]), "complex numbers"),
        (([[10**30 + 1]], [1]), "cannot represent exactly"),
        ((np.ma.masked_equal(X, 0), Y), "masked"),
        ((FRAME.assign(id="a"), Y), "'id', that is not numeric"),
        ((FRAME, pd.Series(Y, [f"t{row}" for row in range(40)])), "no entry 's0'"),
        ((pd.DataFrame(X[:3], index=list("aab")), pd.Series(Y[:3], list("aba"))), "they repeat"),
        ((X, pd.Series([None, *range(39)], dtype="Int64")), "missing"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InputError, match=cause):
        from_arrays(*arguments)
