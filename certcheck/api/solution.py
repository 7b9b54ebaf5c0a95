"""Solve (1), and prove what was found. Support claims, anchored bounds and `solve` all come through here."""

from __future__ import annotations

from dataclasses import dataclass

from certcheck.api.setting import Setting
from certcheck.numerics.arrays import Floats
from certcheck.problem import Restriction, fits_in_memory
from certcheck.results import Claim
from certcheck.theorems.optimum import Optimum

_FACES_TRIED = 3
_SMALL_SHIFT = 0.1  # of the least eigenvalue on the support


@dataclass(frozen=True)
class Solved:
    restriction: Restriction  # on the face of the computed solution
    optimum: Optimum | None  # None unless an exact solution is proven to have that face

    @property
    def point(self) -> Floats:
        exact = self.optimum.solution if self.optimum else None
        return self.restriction.face.point if exact is None else exact.mid


def solve_and_prove(setting: Setting, lam: float, start: Floats | None, budget: float) -> Solved:
    """At a λ where a block enters or leaves, floats cannot tell which side the solution is on. Both are tried."""
    structure, rows = setting.structure, setting.problem.design.shape[0]
    computed = restriction = structure.minimise(setting.problem, lam, start, budget)
    for _ in range(_FACES_TRIED):
        if restriction is None or (restriction.dense and not fits_in_memory(rows, restriction.face.tangent.dim)):
            break
        optimum = structure.examine(restriction, lam, structure.locate(restriction, lam))
        if optimum.solves == "holds":
            return Solved(restriction, optimum)
        restriction = structure.across_the_tie(optimum)
    return Solved(computed, None)


def _rests_on_shift(solved: Solved) -> bool:
    """Whether the shift that a singular H needed, and not the data, may be what makes the solution unique."""
    shift = solved.restriction.problem.design.shift
    factor = solved.restriction.factor if shift and solved.optimum else None
    return bool(shift) and not (factor and (factor.inverse_norm.square() * shift).upper < _SMALL_SHIFT)


def uniqueness(setting: Setting, solved: Solved) -> Claim:
    if _rests_on_shift(solved):
        return Claim(
            "undecided", "enclosed", "H is singular, and only the shift added to it may single out a solution."
        )
    if (optimum := solved.optimum) is None or optimum.alone == "undecided":
        unknown = "No solution could be located well enough to show that it is the only one."
        return setting.structure.uniqueness(setting.problem) or Claim("undecided", "enclosed", unknown)
    if optimum.alone == "holds":
        return Claim("holds", optimum.evidence, "The objective has exactly one minimiser at this λ.")
    if twins := optimum.gauge.twins:
        first, second = setting.names(next(iter(twins.items())))
        reason = f"Any split of the coefficient between {second} and its copy, {first}, is optimal."
        return Claim("fails", "exact", reason)
    return Claim("fails", "exact", "Columns that are tied at the threshold can replace others at no cost.")
