"""Files as other programs really write them."""

import subprocess
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from certcheck.io.formats import numpy_files
from certcheck.io.reading import read
from certcheck.options import Selection
from tests.io.files import BETA, FORMATS, SMALL, SQUARE, X, Y, load, refusal, save

FITS = Path(__file__).parents[3] / "shared" / "data" / "fits"
REFUSED = {
    "small/np_pickled_sparse.npz": "scipy.sparse.save_npz",
    "small/octave_default_text.mat": "save -v7",
    "small/sparse_X_csc.npz": "--y",
    "small/sparse_X_csr.npz": "--y",
    "small/y.npy": "--x",
    "small/beta_bar.npy": "--x",
    "square/r_hdf5r.h5": "Pass --transpose",
    "square/r_rhdf5.h5": "Pass --transpose",
    "odd/pandas3_table.h5": "format='fixed'",
    "odd/pandas3_multiindex.h5": "plain labels",
    "odd/pandas3_date_column.h5": "'d', that is not numeric",
}
ALL = {path.relative_to(FORMATS).as_posix() for path in FORMATS.glob("*/*")}


@pytest.mark.parametrize("name", sorted(ALL - REFUSED.keys() - {"odd/pandas3_bool_column.h5"}))
def test_every_writer_gives_the_same_problem(name):
    reference, inputs = SQUARE if name.startswith("square") else SMALL, load(FORMATS / name)
    for key in ("X", "y", "beta_bar"):
        np.testing.assert_array_equal(getattr(inputs, key), reference[key])
    assert inputs.parameters in ({}, {"lambda": 2.0})
    if inputs.feature_names is not None:
        assert list(inputs.feature_names) == list(reference["feature_names"])
    if inputs.groups is not None:
        np.testing.assert_array_equal(*(labels[:, None] == labels for labels in (inputs.groups, reference["groups"])))


@pytest.mark.parametrize(("name", "mend"), REFUSED.items())
def test_refusals_name_the_mend(name, mend):
    assert mend in refusal(FORMATS / name)


@pytest.mark.parametrize(
    "name",
    ["h5py_nested.h5", "anndata_csr.h5ad", "r_rhdf5.h5", "matlab_v73.mat", "scipy_v7_sparse.mat", "octave_v7.mat"],
)
def test_optional_arrays_are_found(name):
    inputs = load(FORMATS / "small" / name)
    assert (inputs.feature_names[1], len(set(inputs.groups)), inputs.parameters) == ("protéine_C", 12, {"lambda": 2})


def test_pickled_names_are_skipped_with_a_note():
    inputs = load(FORMATS / "small" / "np_object_names.npz")
    assert inputs.feature_names is None
    assert any("skipped" in note and "dtype=str" in note for note in inputs.notes)


def test_pandas_booleans_and_integers_keep_their_places():
    expected = X.copy()
    expected[:, 2], expected[:, 5] = X[:, 2] != 0, np.trunc(X[:, 5])
    np.testing.assert_array_equal(load(FORMATS / "odd" / "pandas3_bool_column.h5").X, expected)


@pytest.mark.parametrize("name", ["anndata_csr.h5ad", "scipy_v7_sparse.mat", "octave_hdf5_sparse.h5"])
def test_sparse_stays_sparse(name):
    with read(str(FORMATS / "small" / name), Selection()) as inputs:
        assert {scipy.sparse.issparse(tile.values) for tile in inputs.X.tiles()} == {True}


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_scipy_archives_go_with_other_files(tmp_path, layout):
    scipy.sparse.save_npz(tmp_path / "X.npz", scipy.sparse.coo_array(X).asformat(layout))
    inputs = load(tmp_path / "X.npz", y=str(FORMATS / "small/y.npy"), beta=str(FORMATS / "small/beta_bar.npy"))
    np.testing.assert_array_equal(inputs.X, X)
    np.testing.assert_array_equal(inputs.beta_bar, BETA)


@pytest.mark.parametrize("suffix", [".npz", ".h5"])
@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "i8", "f2", ">f4", ">f8", "g"])
def test_any_real_dtype(tmp_path, suffix, dtype):
    stored = np.abs(8 * X).astype(dtype)
    np.testing.assert_array_equal(load(save(tmp_path / f"a{suffix}", X=stored)).X, stored)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_large_members_are_read_in_place_pass_after_pass(tmp_path, monkeypatch, write, order):
    monkeypatch.setattr(numpy_files, "_SMALL_MEMBER", 0)
    write(tmp_path / "a.npz", y=Y, X=np.asarray(X, order=order), beta_bar=BETA, lam=2.0)
    with read(str(tmp_path / "a.npz"), Selection()) as inputs:
        for _ in range(2):
            np.testing.assert_array_equal(np.block([tile.values for tile in inputs.X.tiles()]), X)
        assert inputs.parameters == {"lambda": 2.0}


@pytest.mark.parametrize("options", [{"compression": "lzf"}, dict(hdf5plugin.Zstd()), {"chunks": (7, 11)}])
def test_filters_and_chunks(tmp_path, options):
    with h5py.File(save(tmp_path / "a.h5", X=None), "a") as file:
        file.create_dataset("X", data=X, **options)
    np.testing.assert_array_equal(load(tmp_path / "a.h5").X, X)


@pytest.mark.parametrize("sparse", [False, True])
def test_matlab_v73_logical(tmp_path, sparse):
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=512) as file:
        file.update({"y": Y[None], "beta": BETA[None]})
        if sparse:
            parts = scipy.sparse.csc_array(X > 0, dtype="u1")
            file.update({"X/data": parts.data, "X/ir": parts.indices.astype("u8"), "X/jc": parts.indptr.astype("u8")})
            file["X"].attrs["MATLAB_sparse"] = np.uint64(len(X))
        else:
            file["X"] = (X.T > 0).astype("u1")
        for key in file:
            file[key].attrs["MATLAB_class"] = np.bytes_("logical" if key == "X" else "double")
    np.testing.assert_array_equal(load(tmp_path / "a.mat").X, X > 0)


def test_matlab_structs_and_char_matrices(tmp_path):
    fit = {"beta": BETA, "Lambda": 2.0, "Intercept": 0.5, "empty": {}}
    scipy.io.savemat(tmp_path / "a.mat", {"X": X, "y": Y, "fit": fit, "feature_names": SMALL["feature_names"]})
    inputs = load(tmp_path / "a.mat")
    assert (inputs.parameters, inputs.intercept, inputs.feature_names[0]) == ({"lambda": 2.0}, 0.5, "âge")


@pytest.mark.parametrize(("name", "unwanted"), [("np_named.npz", "h5py"), ("h5py_gzip.h5", "hdf5plugin")])
def test_libraries_load_only_when_needed(name, unwanted):
    script = (
        "import sys; from certcheck.io.reading import *\n"
        "assert inspect(sys.argv[1], Selection()).n == 40; print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, FORMATS / "small" / name], text=True)
    assert not {unwanted, "scipy", "pandas"} & set(output.split())


@pytest.mark.skipif(not FITS.is_dir(), reason="the fits of public data are not distributed")
def test_real_fits_load():
    paths = sorted([*FITS.glob("*.npz"), *FITS.glob("*.h5")])
    assert paths
    for path in paths:
        inputs = load(path)
        assert inputs.X.shape == (len(inputs.y), len(inputs.beta_bar))
        assert inputs.parameters
        assert inputs.intercept is not None
