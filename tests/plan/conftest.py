import pytest

from tests.cli.conftest import beside_samples, run  # noqa: F401


@pytest.fixture
def planned(run):  # noqa: F811
    """The JSON of `certcheck plan`, held to the schema."""

    def invoke(line):
        outcome = run(f"plan {line} --json")
        assert outcome.status == 0, outcome.err
        return outcome.json

    return invoke
