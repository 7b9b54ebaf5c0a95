import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from certcheck.cli import main
from certcheck.report.schema import json_schema

SAMPLES = Path(__file__).parents[2] / "sample_data"
VALIDATOR = Draft202012Validator(json_schema())


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        """Whatever JSON a test looks at is also held to the schema, and to having no NaN or Infinity."""
        value = json.loads(self.out, parse_constant=pytest.fail)
        VALIDATOR.validate(value)
        return value

    @property
    def json_lines(self):
        return [Run(self.status, line, "").json for line in self.out.splitlines()]

    @property
    def prose(self):
        return " ".join(self.out.split())


@pytest.fixture(autouse=True)
def beside_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def run(capsys):
    def invoke(line, *more):
        return Run(main([*line.split(), *more]), *capsys.readouterr())

    return invoke
