"""One contract for every back end, with tiles small enough that each matrix has many."""

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from certcheck.designs.passes import Adjoint, Apply, Gather, Squares, run_pass
from certcheck.designs.storage import ArrayStorage, DenseStorage, Transposed, dense, sparse
from certcheck.designs.storage.exact import exact_floats
from certcheck.errors import InputError
from certcheck.io.formats.raw import raw_reader


@pytest.fixture(autouse=True, scope="module")
def small_tiles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense, "TILE_ENTRIES", 100)
        patch.setattr(dense, "_TILE_WIDTH", 10)
        patch.setattr(sparse, "TILE_ENTRIES", 10)
        yield


def compressed(shape, data, indices, pointers):
    return sparse.SparseStorage(shape, data.__getitem__, indices.__getitem__, pointers, len(data))


def by_rows(X):
    parts = scipy.sparse.csr_array(X)
    return compressed(X.shape, parts.data, parts.indices, parts.indptr)


def unaligned(X):
    content = b"abc" + X.tobytes()
    return DenseStorage(X.shape, raw_reader(lambda start, size: content[start : start + size], 3, X.shape, X.dtype))


BACK_ENDS = {
    "rows": ArrayStorage,
    "columns": lambda X: ArrayStorage(np.asfortranarray(X, dtype=">f4")),
    "strided": lambda X: ArrayStorage(np.repeat(X[::-1], 2, axis=1)[::-1, ::2]),
    "bytes": unaligned,
    "chunks": lambda X: DenseStorage(X.shape, X.astype("i1").__getitem__, (7, 3)),
    "one chunk": lambda X: DenseStorage(X.shape, X.__getitem__, X.shape),
    "transposed": lambda X: Transposed(DenseStorage(X.shape[::-1], X.T.__getitem__, (2, 5))),
    "csr": by_rows,
    "csc": lambda X: Transposed(by_rows(X.T)),
}


@pytest.mark.parametrize("back_end", BACK_ENDS)
@given(n=st.integers(1, 40), p=st.integers(1, 40), seed=st.integers(0, 99))
def test_passes_and_picks_agree_with_numpy(back_end, n, p, seed):
    random = np.random.default_rng(seed)
    X, W, beta = (random.integers(-2, 3, shape).astype(float) for shape in ((n, p), (n, 2), p))  # so sums are exact
    storage, wanted = BACK_ENDS[back_end](X), np.flatnonzero(random.random(p) < 0.15)
    jobs = [Adjoint(p, W), Apply(n, beta), Squares(p), Gather(n, wanted)]
    run_pass(storage, jobs)
    for job, expected in zip(jobs, [X.T @ W, X @ beta, (X**2).sum(axis=0), X[:, wanted]], strict=True):
        np.testing.assert_array_equal(job.result, expected)
    assert list(storage.map(lambda tile: tile[:2])) == [tile[:2] for tile in storage.tiles()]
    assert {tile.values.dtype for tile in storage.tiles()} == {np.dtype(float)}
    picked = storage.pick(wanted)
    assert picked is None or np.array_equal(picked, X[:, wanted])


def test_each_chunk_is_read_once_in_a_pass_and_few_in_a_pick():
    reads = np.zeros((8, 20), dtype=int)

    def read(cuts):
        reads[tuple(slice(cut.start // 6, -(-cut.stop // 6)) for cut in cuts)] += 1
        return np.ones((45, 117))[cuts]

    storage = DenseStorage((45, 117), read, (6, 6))
    assert storage.pick(np.arange(0, 117, 6)) is None
    assert storage.pick(np.array([1, 2, 100])).shape == (45, 3)
    assert reads.sum() == 2 * 8
    reads[:] = 0
    run_pass(storage, [Squares(117)])
    assert (reads == 1).all()


def test_repeated_entries_are_summed_alike_everywhere_and_left_in_place():
    random = np.random.default_rng(0)
    data, indices = random.normal(size=200), random.integers(0, 3, 200, dtype=np.int32)
    data.flags.writeable = indices.flags.writeable = False
    storage = compressed((1, 3), data, indices, np.array([0, 200]))
    (tile,) = storage.tiles()
    assert tile.values.nnz == 3
    np.testing.assert_array_equal(tile.values.toarray(), storage.take(np.array([0]), axis=0))
    np.testing.assert_array_equal(tile.values.data, np.bincount(indices, data))


def test_an_error_on_a_worker_thread_reaches_the_caller():
    X = np.zeros((40, 40), dtype=np.int64)
    X[30, 30] = 2**53 + 1
    with pytest.raises(InputError, match="9007199254740993"):
        run_pass(ArrayStorage(X), [Squares(40)])


@given(st.integers(-(2**63), 2**64 - 1) | st.sampled_from([-(2**63), 2**53, 2**53 + 1, 2**63 - 1, 2**64 - 1]))
def test_an_integer_converts_if_and_only_if_it_is_exact(value):
    if float(value) == value:
        assert exact_floats(np.array([value])).item() == value
    else:
        with pytest.raises(InputError, match=str(value)):
            exact_floats(np.array([value]))


@pytest.mark.skipif(np.finfo(np.longdouble).nmant == 52, reason="long double is float64 here")
def test_long_doubles_are_not_rounded():
    np.testing.assert_array_equal(exact_floats(np.array([0.1, np.nan], dtype=np.longdouble)), [0.1, np.nan])
    with pytest.raises(InputError, match="cannot represent exactly"):
        exact_floats(np.ones(1, dtype=np.longdouble) / 3)
