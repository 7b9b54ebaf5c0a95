import errno

import numpy as np
import pytest

from certcheck.errors import InputError
from certcheck.io.writing import check_destination, write_arrays
from tests.io.files import BETA, SMALL, X, load, save


@pytest.mark.parametrize("name", ["out.npz", "out.h5"])
def test_what_is_written_reads_back_with_normal_permissions(tmp_path, name):
    (tmp_path / name).write_text("an earlier result")
    mode = (tmp_path / name).stat().st_mode
    write_arrays(tmp_path / name, SMALL)
    inputs = load(tmp_path / name)
    np.testing.assert_array_equal(inputs.X, X)
    assert list(inputs.feature_names) == list(SMALL["feature_names"])
    assert [(path.name, path.stat().st_mode) for path in tmp_path.iterdir()] == [(name, mode)]


def test_an_input_is_never_overwritten_under_any_name(tmp_path):
    content = (source := save(tmp_path / "a.npz")).read_bytes()
    (tmp_path / "link.npz").symlink_to(source)
    with pytest.raises(InputError, match="is an input"):
        write_arrays(tmp_path / "link.npz", {"beta_hat": BETA}, inputs=["absent.h5", str(source)])
    assert source.read_bytes() == content


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(file, **arrays):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.npz").write_text("old")
    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_arrays(tmp_path / "out.npz", {"beta_hat": BETA})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [("out.csv", "End its name"), ("absent/out.h5", "no directory"), ("folder.h5", "regular file")]
)
def test_bad_destinations(tmp_path, name, cause):
    (tmp_path / "folder.h5").mkdir()
    with pytest.raises(InputError, match=cause):
        check_destination(tmp_path / name)
