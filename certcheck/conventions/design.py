"""Build the operator that a convention describes."""

from certcheck.conventions.tools import Convention
from certcheck.designs.design import Design
from certcheck.designs.operator import Operator
from certcheck.io.inputs import Inputs


def build_design(inputs: Inputs, convention: Convention) -> Operator:
    """For penalties that are never standardised."""
    return Design(inputs.X, centred=convention.intercept)
