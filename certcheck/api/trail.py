"""The witnesses behind a result, kept so that a proof can be written. Nothing else reads them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from certcheck.api.recovery import LeastGauge
    from certcheck.api.solution import Solved
    from certcheck.numerics.arrays import Floats
    from certcheck.theorems.group.rsc_witness import Witness as MatrixWitness
    from certcheck.theorems.tangent import Witness


@dataclass
class Trail:
    solved: Solved | None = None
    least: LeastGauge | None = None
    routes: dict[str, Witness] = field(default_factory=dict)  # by the route's reason
    along: Floats | None = None  # the θ of the RSC rate, where it is not the shortest
    # The norm, the bound that was proven, and its witness: None where X itself is injective.
    brackets: list[tuple[str, float, MatrixWitness | None]] = field(default_factory=list)
