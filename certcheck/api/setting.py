"""What every command starts from: the problem that the inputs and options state."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from certcheck.conventions.objective import build_problem
from certcheck.conventions.tools import TOOLS, Convention, resolve
from certcheck.io.inputs import Inputs
from certcheck.options import Options
from certcheck.problem import Problem
from certcheck.regularizers.group import GroupFace
from certcheck.results import ProblemSummary, ToolScale

LambdaSource = Literal["option", "file", "fitted", "chosen"]


@dataclass(frozen=True)
class Setting:
    inputs: Inputs
    options: Options
    convention: Convention
    problem: Problem

    @staticmethod
    def of(inputs: Inputs, options: Options) -> Setting:
        convention = resolve(inputs, options)
        return Setting(inputs, options, convention, build_problem(inputs, convention, options.group_size))

    @property
    def stated_source(self) -> LambdaSource:
        return "file" if self.options.lam is None else "option"

    def names(self, blocks: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.problem.name(int(block)) for block in blocks)

    def column_names(self, columns: Iterable[int]) -> tuple[str, ...]:
        names = self.inputs.feature_names
        return tuple(f"column {j}" if names is None else names[int(j)] for j in columns)

    def summary(
        self, face: GroupFace, lam: float | None, source: LambdaSource | None, threshold: float | None = None
    ) -> ProblemSummary:
        convention, penalty = self.convention, self.problem.penalty
        n, p = self.problem.design.shape
        nonzero = penalty.blocks.total(np.abs(face.point)) > 0
        tool = None
        if convention.tool:
            value = convention.parameter or (lam and lam / convention.lambda_per_unit)
            parameter = TOOLS[convention.tool].parameter
            tool = ToolScale(
                name=convention.tool, parameter=parameter, value=value, lambda_per_unit=convention.lambda_per_unit
            )
        root_size = convention.root_size_weights and not penalty.blocks.trivial
        notes = [*self.inputs.notes, *convention.notes]
        if constant := int(self.problem.design.ignored.sum()):
            notes.append(f"Constant columns cannot be standardised, so their coefficients are held at 0 ({constant}).")
        return ProblemSummary(
            source=self.inputs.source,
            n=n,
            p=p,
            regularizer=convention.regularizer,
            lambda_=lam,
            lambda_source=source,
            tool=tool,
            intercept=convention.intercept,
            standardize=convention.scaling,
            weights="given" if self.inputs.weights is not None else "sqrt_size" if root_size else "unit",
            blocks=penalty.blocks.count,
            unpenalised=tuple(penalty.blocks.coordinates(penalty.free).tolist()),
            support=tuple(penalty.blocks.coordinates(nonzero).tolist()),
            support_names=self.names(np.flatnonzero(nonzero)),
            threshold=threshold,
            notes=tuple(notes),
        )
