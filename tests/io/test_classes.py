"""What a GLM adds: labels, sample weights and an offset."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from certcheck.errors import InputError
from certcheck.io.reading import read
from certcheck.options import Options, Selection
from tests.io.files import X, Y, from_arrays, load, refusal, save

ONES = Y > 0
TEXT = np.where(ONES, "yes", "no")
LOGISTIC = Options(loss="logistic")
FITS = Path(__file__).parents[3] / "shared" / "data" / "fits"


@pytest.mark.parametrize(
    ("y", "stored", "classes"),
    [
        (ONES, None, ("False", "True")),
        (TEXT, None, ("no", "yes")),
        (TEXT.astype("S"), None, ("no", "yes")),
        (TEXT.tolist(), None, ("no", "yes")),
        (pd.Series(TEXT), None, ("no", "yes")),
        (pd.DataFrame({"outcome": TEXT}), None, ("no", "yes")),
        (pd.Categorical(np.where(ONES, "a", "b"), ["unused", "b", "a"]), None, ("b", "a")),
        (pd.Series(3 + ONES, dtype="category"), None, ("3", "4")),
        (np.where(ONES, "a", "b"), ["b", "a"], ("b", "a")),
        (np.where(ONES, 2, 7), [7, 2], ("7", "2")),
        (1 + ONES, ["low", "high"], ("low", "high")),
        (1.0 * ONES, None, None),
    ],
)
def test_labels(y, stored, classes):
    inputs = from_arrays(X, y, classes=stored, options=LOGISTIC)
    assert (inputs.y.tolist(), inputs.classes) == (ONES.tolist(), classes)


def test_scikit_learn_sorts_a_categorical():
    options = Options(loss="logistic", tool="sklearn")
    assert from_arrays(X, pd.Categorical(TEXT, ["yes", "no"]), options=options).classes == ("no", "yes")


@pytest.mark.parametrize("as_enum", [False, True])
def test_factors_from_r(tmp_path, as_enum):
    with h5py.File(path := save(tmp_path / "a.h5", y=None), "a") as file:
        if as_enum:
            file.create_dataset("y", data=1 + ONES, dtype=h5py.enum_dtype({"low": 1, "high": 2}))
        else:
            file.create_dataset("y", data=1 + ONES).attrs["levels"] = ["low", "high"]
    with read(str(path), Selection(), LOGISTIC) as inputs:
        assert (inputs.y.tolist(), inputs.classes) == (ONES.tolist(), ("low", "high"))


@pytest.mark.parametrize(
    ("y", "given", "cause"),
    [
        (np.array(["a", "b", "c", "a"] * 10), {}, "3 classes"),
        (np.array(["a"] * 40), {}, "1 class "),
        (TEXT, {"classes": ["no", "maybe"]}, "'yes', which is not one of"),
        (TEXT, {"options": Options()}, "--loss logistic"),
        (ONES, {"sample_weights": -np.ones(40)}, "negative"),
        (ONES, {"sample_weights": np.zeros(40)}, "all zero"),
        (ONES, {"weights": np.ones(40)}, "call them sample_weights"),
    ],
)
def test_refusals(y, given, cause):
    with pytest.raises(InputError, match=cause):
        from_arrays(X, y, **{"options": LOGISTIC} | given)


def test_sample_weights_are_not_penalty_weights(tmp_path):
    inputs = load(save(tmp_path / "a.npz", sample_weight=Y**2, offset=Y, weights=np.ones(60)))
    assert (inputs.sample_weights.tolist(), inputs.offset.tolist()) == ((Y**2).tolist(), Y.tolist())
    inputs = load(save(tmp_path / "a.npz", weights=Y**2, offset=False), sample_weights="weights")
    assert (len(inputs.sample_weights), inputs.weights, inputs.offset) == (40, None, None)
    assert "offset has 1 entries" in refusal(save(tmp_path / "a.npz", offset=2.0))


@pytest.mark.skipif(not FITS.is_dir(), reason="the real fits are not here")
def test_every_real_fit_loads():
    fits = [load(path) for path in FITS.iterdir() if path.suffix in (".npz", ".h5")]
    assert fits
    assert all(fit.X.shape == (len(fit.y), len(fit.beta_bar)) and fit.parameters for fit in fits)
