import os

# The problems are small and the tests run side by side, so BLAS threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture
def ieee():
    """For tests below the API, which silences the overflow and division that ball arithmetic absorbs."""
    with np.errstate(all="ignore"):
        yield
