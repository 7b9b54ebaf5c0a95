"""What only a process of its own can show: imports, pipes and encodings."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from certcheck.cli.commands import certcheck


def spawn(line, *, stdout=subprocess.PIPE, feed=None, **environment):
    command = [sys.executable, "-m", "certcheck", *line.split()]
    return subprocess.run(command, input=feed, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


def packages_loaded(*lines):
    script = (
        "import sys; from certcheck.cli import main\n"
        f"assert not any(main(line.split()) for line in {lines!r})\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    )


def test_help_loads_nothing_heavy():
    loaded = packages_loaded("--help", "--version", "schema", *(f"{name} --help" for name in certcheck.commands))
    assert "click" in loaded
    assert not loaded & {"numpy", "h5py", "rich"}


def test_a_small_verify_as_json_loads_neither_rich_nor_scipy():
    loaded = packages_loaded("verify --json")
    assert "numpy" in loaded
    assert not loaded & {"rich", "scipy", "dask", "zarr", "certcheck.designs.cluster"}


def test_a_file_can_be_piped_in():
    done = spawn("verify - --json", feed=Path("data.h5").read_bytes())
    assert (done.returncode, done.stderr, json.loads(done.stdout)["verdict"]) == (0, b"", "holds")


@pytest.mark.parametrize("line", ["verify", "verify absent.h5 --json", "--help"])
def test_a_closed_pipe_is_no_verdict(line):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = spawn(line, stdout=pipe)
    assert done.returncode == 141
    assert all(said.startswith(b"Error: ") for said in done.stderr.splitlines())


def test_a_report_survives_an_ascii_stream():
    done = spawn("verify", PYTHONIOENCODING="ascii")
    report = done.stdout.decode("ascii")
    assert done.returncode == 0
    assert report.startswith("At lambda = 60,")
    assert "\\" not in report
    assert max(map(len, report.splitlines())) <= 80
