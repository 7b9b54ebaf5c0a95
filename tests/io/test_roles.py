"""Which array is read for what, and which way round."""

import io
import sys

import numpy as np
import pytest

from certcheck.io.reading import files_named, inspect, read
from certcheck.options import Selection
from tests.io.files import BETA, FORMATS, SQUARE, X, Y, load, refusal, save


def test_two_candidates_are_refused_by_name_until_one_is_chosen(tmp_path):
    path = save(tmp_path / "a.npz", coef=2 * BETA)
    assert "'beta_bar', 'coef'. Choose one, as in --beta beta_bar" in refusal(path)
    np.testing.assert_array_equal(load(path, beta="coef").beta_bar, 2 * BETA)


def test_every_optional_role_is_filled_and_the_rest_ignored(tmp_path):
    extras = {"b": Y, "data": X, "C": X, "c": 3.0, "z": [1j], "objects": np.array([{}])}
    roles = {"beta_star": 2 * BETA, "certificate": 3 * BETA, "witness": 2 * Y, "weights": np.ones(12)}
    inputs = load(save(tmp_path / "a.npz", **roles, **extras, alpha_=0.5, l1_ratio=1, intercept=[7]))
    for role, values in roles.items():
        np.testing.assert_array_equal(getattr(inputs, role), values)
    assert (inputs.parameters, inputs.intercept) == ({"alpha": 0.5, "l1_ratio": 1.0}, 7.0)


def test_lower_case_x_beside_a_matrix_is_the_candidate(tmp_path):
    np.savez(tmp_path / "a.npz", A=X, b=Y, x=BETA)
    np.testing.assert_array_equal(load(tmp_path / "a.npz").beta_bar, BETA)


def test_each_fit_in_a_file_keeps_its_own_penalty(tmp_path):
    fits = {"one/beta": BETA, "one/lambda": 1.0, "two/beta": BETA, "two/lambda": 2.0}
    assert load(save(tmp_path / "a.h5", beta_bar=None, **fits), beta="two/beta").parameters == {"lambda": 2.0}


@pytest.mark.parametrize("stored", [{"lam": 1.0, "lambda": 2.0}, {"lam": [1.0, 2.0]}, {"lam": np.nan}, {"lam": "1"}])
def test_an_unusable_penalty_matters_only_if_it_is_needed(tmp_path, stored):
    path = save(tmp_path / "a.npz", **stored)
    assert "lam" in refusal(path)
    with read(str(path), Selection(), needs_penalty=False) as inputs:
        assert inputs.parameters == {}


def test_a_solution_is_read_back_from_another_file(tmp_path):
    np.savez(tmp_path / "out.npz", beta_hat=2 * BETA, intercept=3.0, **{"lambda": 5.0})
    inputs = load(save(tmp_path / "a.h5", intercept=1.0), beta=str(tmp_path / "out.npz"))
    np.testing.assert_array_equal(inputs.beta_bar, 2 * BETA)
    assert (inputs.intercept, inputs.parameters) == (3.0, {"lambda": 5.0})
    assert load(save(tmp_path / "a.h5", alpha=0.1), beta=str(tmp_path / "out.npz")).parameters == {"alpha": 0.1}


def test_other_files_need_no_default_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a:b.npz", other=2 * Y)
    assert load("data.h5", x="a:b.npz", y="a:b.npz:other").y[0] == 2 * Y[0]
    assert files_named("-", Selection(x="a:b.npz", y="a:b.npz:other", beta="coef")) == ["a:b.npz"]
    assert "no file data.h5" in refusal("data.h5")
    assert "no key 'absent'" in refusal("a:b.npz", y="a:b.npz:absent")
    assert "neither a file nor a key" in refusal("a:b.npz", y="absent")


def test_the_candidate_is_optional_only_on_request(tmp_path):
    path = save(tmp_path / "a.h5", beta_bar=None)
    assert "holds 'X', 'y'. Save it as 'beta_bar', or pass --beta" in refusal(path)
    with read(str(path), Selection(), needs_candidate=False) as inputs:
        assert inputs.beta_bar is None


@pytest.mark.parametrize("stored", [{"beta_bar": 1e160 * BETA}, {"beta_bar": BETA[1:]}, {"coef": BETA}])
def test_an_unusable_candidate_does_not_stop_a_solve(tmp_path, stored):
    with read(str(save(tmp_path / "a.h5", **stored)), Selection(), needs_candidate=False) as inputs:
        assert inputs.beta_bar is None
        assert "beta_bar was skipped" in inputs.notes[-1]


def test_any_column_of_a_table_can_be_the_response(tmp_path):
    records = np.rec.fromarrays([*X.T[:9], Y, *X.T[9:]])
    inputs = load(save(tmp_path / "a.npz", X=records, y=None), y="X/f9")
    np.testing.assert_array_equal(np.column_stack([inputs.X, inputs.y]), np.column_stack([X, Y]))
    assert list(inputs.feature_names[8:10]) == ["f8", "f10"]


@pytest.mark.parametrize("name", ["h5py_plain.h5", "np_compressed.npz", "scipy_v7.mat"])
def test_standard_input(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((FORMATS / "small" / name).read_bytes())))
    inputs = load("-")
    np.testing.assert_array_equal(inputs.X, X)
    assert inputs.source == "standard input"


def test_the_content_decides_the_format(tmp_path):
    assert inspect(str(save(tmp_path / "a.npz").rename(tmp_path / "a.h5")), Selection()).format == "NPZ"


def test_transposing_is_announced_and_can_be_forbidden():
    path = FORMATS / "small" / "r_rhdf5.h5"
    assert load(path).notes == ("X is stored as 60 × 40 and was transposed, since y has 40 entries.",)
    assert "y has 40 entries, but X is 60 × 40" in refusal(path, transpose=False)


@pytest.mark.parametrize("transpose", [True, False])
def test_a_flag_settles_a_square_matrix(transpose):
    found = load(FORMATS / "square" / "r_hdf5r.h5", transpose=transpose).X
    np.testing.assert_array_equal(found, SQUARE["X"] if transpose else SQUARE["X"].T)


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e90])
def test_the_square_check_ignores_units_and_an_intercept(tmp_path, scale):
    vectors = {"y": scale * (SQUARE["y"] + 1000), "beta_bar": scale * SQUARE["beta_bar"]}
    assert "--transpose" in refusal(save(tmp_path / "a.h5", X=SQUARE["X"].T, **vectors))
    assert "X is square" in load(save(tmp_path / "a.h5", X=SQUARE["X"], **vectors)).notes[0]


def test_inspect_shows_roles_and_shapes():
    result = inspect(str(FORMATS / "small" / "h5py_nested.h5"), Selection())
    roles = {entry.key: entry.role for entry in result.entries}
    assert (result.format, result.n, result.p, result.obstacle) == ("HDF5", 40, 60, None)
    assert (roles["data/X"], roles["model/lasso/lambda"]) == ("X", "lambda")


def test_inspect_lists_a_file_that_cannot_be_read(tmp_path):
    path = save(tmp_path / "a.npz", coef=BETA)
    result = inspect(str(path), Selection())
    assert [(entry.key, entry.role) for entry in result.entries] == [
        ("X", "X"),
        ("y", "y"),
        ("beta_bar", None),
        ("coef", None),
    ]
    assert result.obstacle == refusal(path)
