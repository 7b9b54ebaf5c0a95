"""Whatever a file holds, reading gives sound inputs or one InputError. CERTCHECK_THOROUGH=1 runs 30 times as long."""

import math
import shutil
from contextlib import suppress
from typing import get_args

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from certcheck.errors import InputError
from certcheck.io.reading import inspect, read
from certcheck.io.roles import ROLES
from certcheck.options import Options, Selection
from certcheck.results import Loss, Regularizer
from tests.effort import THOROUGH
from tests.io.files import FORMATS, WRITERS, from_arrays, matrix, write

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
campaign = settings(max_examples=2000 if THOROUGH else 60)

PROBLEMS = [
    {"X": np.eye(4, 6), "y": np.arange(4), "beta_bar": np.ones(6)},
    {"X": np.eye(4), "y": np.array([b"a", b"b"] * 2), "beta_bar": np.ones(4)},
    {"X": np.eye(4, 3), "y": np.ones((4, 3)), "beta_bar": np.eye(3)},
    {"X": np.eye(4, 6), "y": np.arange(4), "beta_bar": np.ones((6, 2)), "lambdas": np.array([2, 1])},
    {"X": np.ones((4, 2, 3)), "y": np.arange(4), "beta_bar": np.ones((2, 3))},
    {"rows": np.arange(3), "cols": np.arange(3), "y": np.arange(3), "beta_bar": np.eye(3)},
    {"y": np.where(np.eye(4, 3), np.nan, 1), "U": np.ones((4, 2)), "V": np.ones((3, 2)), "d": np.ones(2)},
    {"y": np.ones((2, 3)), "beta_bar": np.ones((2, 3)), "D": np.eye(4, 6), "edges": np.array([[0, 1], [2, 5]])},
    {"H": np.eye(4), "z": np.ones(4), "beta_bar": np.ones(4)},
]
VALUES = [[0, 1], [1, 2, 3], [-1, 2], [0.5, 1e-320], [1e99, -1e99], [np.nan, 1], [np.inf, 1e300], [2**62, 2**63 - 1]]
VALUES += [[True, False], [1j], [b"a", b"\xff"], np.array([255, 3], np.uint8), np.array([2**64 - 1], np.uint64)]
SHAPES = st.lists(st.sampled_from([1, 2, 3, 4, 6, 0]), max_size=3)
ODD = st.builds(lambda values, shape: np.resize(values, shape), st.sampled_from(VALUES), SHAPES)
OPTIONS = st.none() | st.builds(
    Options,
    regularizer=st.sampled_from([None, "nuclear", *get_args(Regularizer)]),
    loss=st.sampled_from([None, None, None, *get_args(Loss)]),
    shape=st.sampled_from([None, None, None, (2, 3), (6,), (3, 3)]),
)


@st.composite
def problems(draw, odd=ODD):
    arrays = dict(draw(st.sampled_from(PROBLEMS)))
    roles = st.sampled_from(list(arrays)) | st.sampled_from(list(ROLES))
    for role, value in draw(st.dictionaries(roles, odd | st.none(), max_size=2)).items():
        arrays[role] = value
    return {role: value for role, value in arrays.items() if value is not None}


def assert_sound(inputs):
    n, p = matrix(inputs.X).shape
    unknowns = p * math.prod(inputs.y.shape[1:])
    sizes = [(inputs.beta_bar, unknowns), (inputs.beta_star, unknowns), (inputs.sample_weights, n), (inputs.offset, n)]
    for values, size in [(inputs.y, n * unknowns // p), *sizes]:
        assert values is None or (values.size == size and values.dtype == float and np.isfinite(values).all())
    assert inputs.shape is None or math.prod(inputs.shape) == p
    assert inputs.factors is None or len(inputs.factors[0]) * len(inputs.factors[1]) == unknowns
    assert inputs.positions is None or len(np.ravel_multi_index(inputs.positions, inputs.shape)) == n
    assert inputs.analysis is None or inputs.analysis.shape[1] == p
    assert inputs.edges is None or (inputs.edges.shape[1] == 2 and 0 <= inputs.edges.min() < inputs.edges.max() < p)
    assert inputs.feature_names is None or len(list(inputs.feature_names)) == p


def assert_read_or_refused(path, options=None, transpose=None, needs_candidate=True):
    selection = Selection(transpose=transpose)
    with suppress(InputError):
        inspect(str(path), selection).to_dict()
    with suppress(InputError), read(str(path), selection, options, needs_candidate=needs_candidate) as inputs:
        assert_sound(inputs)


@campaign
@given(problems(), st.sampled_from(WRITERS), OPTIONS, st.sampled_from([None, None, True, False]), st.booleans())
def test_odd_arrays_in_files(tmp_path_factory, arrays, writer, options, transpose, needs_candidate):
    if writer == "mat":  # SciPy cannot write bytes that are not text
        arrays = {key: value for key, value in arrays.items() if value.dtype.kind != "S"}
    assert_read_or_refused(write(tmp_path_factory.getbasetemp(), writer, arrays), options, transpose, needs_candidate)


def dressed(array, convert):
    with suppress(ValueError, TypeError, NotImplementedError):
        return convert(array)
    return array


CONVERSIONS = [
    np.ndarray.tolist,
    pd.DataFrame,
    pd.Series,
    pd.Categorical,
    scipy.sparse.csr_array,
    scipy.sparse.coo_array,
]
OBJECTS = st.sampled_from(
    ["text", {}, {1, 2}, [None], [[1], [2, 3]], object(), range(4), np.datetime64(0, "s"), 10**400]
)


@campaign
@given(problems(OBJECTS | st.builds(dressed, ODD, st.sampled_from([np.asarray, *CONVERSIONS]))), OPTIONS)
def test_odd_python_objects(arrays, options):
    with suppress(InputError):
        assert_sound(from_arrays(**arrays, options=options))


SAMPLES = sorted(path for path in FORMATS.glob("*/*") if path.parent.name != "square")


@campaign
@given(st.sampled_from([path for path in SAMPLES if h5py.is_hdf5(path)]), st.integers(0, 999), ODD | st.none())
def test_one_part_of_a_writers_layout_is_changed(tmp_path_factory, sample, choice, value):
    with h5py.File(path := shutil.copyfile(sample, tmp_path_factory.getbasetemp() / "changed"), "a") as file:
        nodes = [file]
        file.visit(lambda name: nodes.append(file[name]))
        parts = [(file, node.name) for node in nodes[1:] if "#refs#" not in node.name]
        parts += [(node.attrs, name) for node in nodes for name in node.attrs if not name.isupper()]
        owner, name = parts[choice % len(parts)]
        kept = {
            key: owner[name].attrs[key]
            for key in ("MATLAB_class", "kind")
            if owner is file and key in owner[name].attrs
        }
        del owner[name]
        if value is not None:
            owner[name] = value
            if kept:
                owner[name].attrs.update(kept)
    assert_read_or_refused(path)


@campaign
@given(st.sampled_from([path for path in SAMPLES if path.suffix == ".npz"]), st.integers(0, 99), ODD | st.none())
def test_one_member_of_an_archive_is_changed(tmp_path_factory, sample, choice, value):
    members = {"y": np.ones(40), "beta_bar": np.ones(60)} if "sparse_X" in sample.name else {}
    with np.load(sample) as archive:
        for key in archive:
            with suppress(ValueError):  # pickled
                members[key] = archive[key]
    members[list(members)[choice % len(members)]] = value
    kept = {key: array for key, array in members.items() if array is not None}
    assert_read_or_refused(write(tmp_path_factory.getbasetemp(), "npz", kept))


@campaign
@given(
    st.sampled_from([path for path in SAMPLES if path.suffix in (".npy", ".npz")]),
    st.integers(-300, 127),
    st.binary(min_size=1, max_size=4),
)
def test_headers_of_numpy_files_are_overwritten(tmp_path_factory, sample, place, noise):
    content, path = bytearray(sample.read_bytes()), tmp_path_factory.getbasetemp() / "overwritten"
    content[place : place + len(noise) or None] = noise
    path.write_bytes(content)
    assert_read_or_refused(path)
