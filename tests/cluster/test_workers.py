"""A real cluster of two worker processes, on the loopback address."""

import json
import os
import shutil
import signal
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import dask.array as da
import h5py
import numpy as np
import psutil
import pytest
import zarr
from distributed import Client
from scipy.sparse import csc_array

import certcheck
from certcheck import progress
from certcheck.cli import main
from certcheck.designs.cluster import local
from certcheck.designs.storage import DenseStorage
from certcheck.designs.storage.sparse import SparseStorage
from certcheck.errors import InputError
from tests.cluster.problem import BETA, REST, X, Y, assert_same_answer, write_hdf5

pytestmark = pytest.mark.xdist_group("cluster")
EXPECTED = certcheck.verify(X, Y, BETA, lam=20.0)


@pytest.fixture(scope="module")
def client():
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setattr(local, "WORKERS", 2)
        yield stack.enter_context(Client(local.start_local(stack), set_as_default=False))


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr("certcheck.io.shared_files.PART_ENTRIES", 1400)


def zarr_store(path):
    root = zarr.open_group(path, mode="w")
    root.create_array("X", data=X, chunks=(30, 15))
    for name, values in REST.items():
        root.create_array(name, data=np.asarray(values))
    return path


def sparse_hdf5(path):
    sparse = csc_array(X)
    with h5py.File(path, "w") as file:
        file.update({f"X/{part}": getattr(sparse, part) for part in ("data", "indices", "indptr", "shape")} | REST)
    return path


def not_for_x(method):
    def guarded(storage, *arguments, **keywords):
        assert storage.shape not in (X.shape, X.T.shape), "The client read X."
        return method(storage, *arguments, **keywords)

    return guarded


@pytest.mark.parametrize(
    "write",
    [
        write_hdf5,
        lambda path: write_hdf5(path, X.T),
        lambda path: write_hdf5(path, X.T, chunks=(7, 16), compression="gzip"),
        sparse_hdf5,
        zarr_store,
    ],
    ids=["contiguous", "transposed", "compressed", "sparse", "zarr"],
)
def test_workers_give_the_same_verdicts_and_the_client_reads_no_tile(client, tmp_path, monkeypatch, write):
    path = write(tmp_path / "data")
    for storage, reader in product((DenseStorage, SparseStorage), ("tiles", "map", "take")):
        monkeypatch.setattr(storage, reader, not_for_x(getattr(storage, reader)))
    assert_same_answer(certcheck.verify(path, scheduler=client), EXPECTED)


@pytest.mark.parametrize("line", ["verify --standardize", "verify --eta 0.01", "bound", "solve"])
def test_the_commands(client, tmp_path, capsys, line):
    arguments = [*line.split(), write_hdf5(tmp_path / "data.h5"), "--json"]
    status, expected = main(arguments), json.loads(capsys.readouterr().out)
    assert main([*arguments, "--scheduler", client.scheduler.address]) == status == ("--eta" in line)
    assert_same_answer(json.loads(capsys.readouterr().out), expected)


def test_a_dask_array_that_the_workers_hold(client):
    held = client.persist(da.from_array(X, chunks=(30, 45)))
    assert_same_answer(certcheck.verify(held, Y, BETA, lam=20.0, scheduler=client), EXPECTED)


def test_a_bad_entry_is_named(client, tmp_path):
    spoilt = X.copy()
    spoilt[50, 70] = np.inf
    with pytest.raises(InputError, match=r"X\[50, 70\] is infinite"):
        certcheck.verify(write_hdf5(tmp_path / "data.h5", spoilt), scheduler=client)


def swap_for_a_twin(path):
    """One entry differs. The size and the time of modification do not."""
    twin = shutil.copy2(path, f"{path}.twin")
    with h5py.File(twin, "r+") as file:
        file["X"][50, 70] += 1
    shutil.copystat(path, twin)
    Path(twin).replace(path)


@pytest.mark.parametrize(
    ("write", "change", "said"),
    [
        (write_hdf5, os.remove, "A worker on .* cannot read .* No such file"),
        (write_hdf5, swap_for_a_twin, "sees a different file"),
        (zarr_store, shutil.rmtree, "A worker on .* cannot read"),
        (zarr_store, zarr_store, "sees a different file"),
    ],
)
def test_workers_that_do_not_see_the_clients_file(client, tmp_path, monkeypatch, write, change, said):
    path = write(tmp_path / "data")
    compute, changes = client.compute, [change]

    def changing_first(calls):
        while changes:
            changes.pop()(path)
        return compute(calls)

    monkeypatch.setattr(client, "compute", changing_first)
    with pytest.raises(InputError, match=said):
        certcheck.verify(path, scheduler=client)


def test_workers_with_another_version(client, tmp_path, monkeypatch):
    monkeypatch.setattr(certcheck, "__version__", "0.0.0")
    with pytest.raises(InputError, match=r"A worker has certcheck .* but this is 0\.0\.0"):
        certcheck.verify(write_hdf5(tmp_path / "data.h5"), scheduler=client)


def test_workers_that_lack_the_package_are_sent_no_task(client, tmp_path, monkeypatch):
    monkeypatch.setattr("certcheck.designs.cluster.connection._PROBE", "certcheck.absent:__name__")
    monkeypatch.setattr(client, "compute", lambda _: pytest.fail("A task was sent."))
    with pytest.raises(InputError, match="lacks certcheck"):
        certcheck.verify(write_hdf5(tmp_path / "data.h5"), scheduler=client)


def test_every_port_is_on_the_loopback_address(client):
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    hosts = {each.laddr.ip for process in processes for each in process.net_connections() if each.status == "LISTEN"}
    assert hosts == {"127.0.0.1"}


def test_a_worker_killed_in_mid_pass_changes_no_bit(client, tmp_path, monkeypatch):
    monkeypatch.setattr("certcheck.io.shared_files.PART_ENTRIES", 300)
    path = write_hdf5(tmp_path / "data.h5")
    undisturbed, pids, killed = certcheck.verify(path, scheduler=client), client.run(os.getpid), []

    def kill_one(task, fraction):
        if task == "Reading X" and not killed:
            busy = {worker: len(keys) for worker, keys in client.has_what().items()}
            killed.append((max(busy, key=busy.get), fraction))
            os.kill(pids[killed[0][0]], signal.SIGKILL)

    with progress.listening(kill_one):
        disturbed = certcheck.verify(path, scheduler=client)
    [(victim, fraction)] = killed
    assert fraction < 0.5
    assert victim not in client.nthreads()
    assert disturbed.to_dict() == undisturbed.to_dict()
    assert_same_answer(disturbed, EXPECTED)
