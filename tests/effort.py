"""CERTCHECK_THOROUGH=1 runs the random tests at the sizes that the manual reports. The default is a sample."""

import os

THOROUGH = os.environ.get("CERTCHECK_THOROUGH") == "1"
