"""Refusals, and runs that cannot finish: one message, no output and no process left."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import h5py
import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from scipy.sparse import coo_array

import certcheck
from certcheck import progress
from certcheck.cli import main
from certcheck.designs.cluster import connection
from certcheck.errors import InputError
from tests.cluster.problem import BETA, REST, P, X, Y, write_hdf5


@pytest.fixture(autouse=True)
def beside_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    write_hdf5("data.h5")


@pytest.fixture
def refusal(capsys, tmp_path):
    def run(line):
        before = set(tmp_path.iterdir())
        assert main(line.split()) == 2
        out, err = capsys.readouterr()
        assert (out, err.count("\n"), set(tmp_path.iterdir())) == ("", 1, before)
        return err

    return run


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("verify -", "cannot read standard input"),
        ("bound data.npz", "is in NPZ format"),
        ("solve coo.h5", "in no order"),
        ("verify quadratic.npz", "has none"),
        ("verify --allow-external", "the same files"),
    ],
)
def test_what_workers_cannot_read_is_refused_before_any_starts(refusal, monkeypatch, line, said):
    monkeypatch.setattr(connection, "start_local", lambda _: pytest.fail("A cluster was started."))
    np.savez_compressed("data.npz", X=X, **REST)
    np.savez("quadratic.npz", H=np.eye(P), z=BETA, beta_bar=BETA)
    with h5py.File("coo.h5", "w") as file:
        file.update({f"X/{part}": getattr(coo_array(X), part) for part in ("data", "row", "col", "shape")} | REST)
    assert said in refusal(f"{line} --scheduler local")


@pytest.mark.parametrize(("design", "scheduler", "said"), [(X, "local", "a Dask matrix"), ("data.h5", 8786, "address")])
def test_bad_arguments_from_python(design, scheduler, said):
    with pytest.raises(InputError, match=said):
        certcheck.verify(design, Y, BETA, scheduler=scheduler)


def test_without_the_extra(refusal, monkeypatch):
    monkeypatch.delitem(sys.modules, connection.__name__)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "--scheduler needs the extra certcheck[dask]" in refusal("verify --scheduler local")


@pytest.mark.parametrize("line", ["solve -o out.npz --html page.html", "verify data.h5 data.h5"])
def test_an_unreachable_scheduler(refusal, line):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, so that nothing else can listen there
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot reach a Dask scheduler at {address}" in refusal(f"{line} --scheduler {address}")


@pytest.fixture
def workerless(monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(connection, "_POLL_SECONDS", 0.05)
    with LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster


def test_a_scheduler_with_no_workers(workerless, monkeypatch):
    monkeypatch.setattr(connection, "WORKERLESS_SECONDS", 0.1)
    with pytest.raises(InputError, match="has had no workers"):
        certcheck.verify("data.h5", scheduler=workerless.scheduler_address)


def test_a_scheduler_that_stops_in_mid_run(workerless):
    stopping = progress.listening(lambda task, _: task == "Waiting for a worker" and workerless.close())
    with stopping, pytest.raises(InputError, match="cluster was lost"):
        certcheck.verify("data.h5", scheduler=workerless.scheduler_address)


# The command itself, but it says when a pass is under way, and stays there.
PAUSING = """
import sys, time
from certcheck import progress
from certcheck.cli import main
from certcheck.designs.cluster import local

def pause(task, fraction=None):
    if task == "Reading X":
        print("paused", file=sys.stderr, flush=True)
        time.sleep(60)

local.WORKERS, progress.advance = 2, pause
sys.exit(main())
"""


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group, as a terminal does.")
def test_ctrl_c_in_mid_pass(tmp_path):
    command = [sys.executable, "-c", PAUSING, "solve", "-o", "out.npz", "--json", "--scheduler", "local"]
    with ExitStack() as stack:
        run = stack.enter_context(
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"TMPDIR": str(tmp_path)},
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
            )
        )
        stack.callback(run.kill)
        assert run.stderr.readline() == b"paused\n"
        children = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, signal.SIGINT)
        # The children hold the pipes too, so this returns only when all of them have ended.
        assert (run.communicate(timeout=30), run.returncode) == ((b"", b"Interrupted.\n"), 130)
    assert len(children) >= 2
    assert [each.name for each in tmp_path.iterdir()] == ["data.h5"]
