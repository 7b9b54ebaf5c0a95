"""Build the l1 or group problem that a convention describes."""

from certcheck.conventions.penalty import build_penalty
from certcheck.conventions.tools import Convention
from certcheck.designs.design import Design
from certcheck.io.inputs import Inputs
from certcheck.problem import GroupProblem


def build_problem(inputs: Inputs, convention: Convention, group_size: int | None) -> GroupProblem:
    design = Design(inputs.X, centred=convention.intercept)
    named = build_penalty(design, inputs, convention, group_size)
    return GroupProblem(design, inputs.y, named.penalty, convention.regularizer, named.names, named.notes)
