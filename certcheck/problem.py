"""The validated problem in the paper's scale: minimise ‖y − Xβ‖² + λR(β)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from certcheck.designs.design import Design
from certcheck.errors import InputError
from certcheck.numerics.arrays import Floats
from certcheck.numerics.factor import Factor
from certcheck.numerics.vectors import Vectors
from certcheck.regularizers.group import GroupFace, GroupNorm
from certcheck.results import Regularizer

LARGEST_TANGENT_DIMENSION = 10_000
LARGEST_TANGENT_ENTRIES = 250_000_000  # n·dim T: 2 GB a copy


@dataclass(frozen=True)
class Problem:
    design: Design
    y: Floats  # as stored
    penalty: GroupNorm
    regularizer: Regularizer
    names: Sequence[str] | None = None  # one a block

    @cached_property
    def response(self) -> Vectors:
        """y, centred if the design is."""
        return self.design.centre(Vectors.of(self.y))

    def name(self, block: int) -> str:
        if self.names is not None:
            return self.names[block]
        return f"{'column' if self.regularizer == 'l1' else 'group'} {block}"

    def at(self, point: Floats) -> Restriction:
        face = self.penalty.face(point)
        refuse_large_tangent(self.design.shape[0], face.tangent.dim)
        return Restriction(self, face)


@dataclass(frozen=True)
class Restriction:
    """The problem on the tangent space T at one point."""

    problem: Problem
    face: GroupFace

    @cached_property
    def columns(self) -> Vectors:
        """XU."""
        return self.problem.design.columns(self.face.tangent.columns)

    @cached_property
    def factor(self) -> Factor | None:
        """None unless X is proven injective on T."""
        return None if self.too_wide else Factor.of(self.columns)

    @property
    def too_wide(self) -> bool:
        """Whether counting alone shows that X is not injective on T."""
        return self.face.tangent.dim > self.problem.design.rank_limit

    @cached_property
    def coordinates(self) -> Floats:
        return self.face.point[self.face.tangent.columns]

    @cached_property
    def residual(self) -> Vectors:
        """y − Xβ at the point."""
        return self.problem.response - self.columns @ self.coordinates


def fits_in_memory(n: int, dimension: int) -> bool:
    return dimension <= LARGEST_TANGENT_DIMENSION and n * dimension <= LARGEST_TANGENT_ENTRIES


def refuse_large_tangent(n: int, dimension: int) -> None:
    if not fits_in_memory(n, dimension):
        raise InputError(
            f"The support has {dimension:,} columns of {n:,} rows. The limits are {LARGEST_TANGENT_DIMENSION:,} "
            f"columns and {LARGEST_TANGENT_ENTRIES:,} entries. If most coefficients are only nearly zero, pass "
            "--threshold."
        )
