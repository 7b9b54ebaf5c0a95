"""How long the searches run. Steps are counted, not timed, so that results repeat; dearer steps are fewer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from certcheck.solvers.rsc.cone import Cone


class _Allowance(NamedTuple):
    """Multiplications for one round or stage, and the range of steps that it may have."""

    budget: float
    fewest: int
    most: int

    def steps(self, cost: float) -> int:
        return max(self.fewest, min(self.most, int(self.budget / cost)))

    def steps_if_affordable(self, cost: float) -> int:
        return self.steps(cost) if self.fewest * cost <= self.budget else 0


# For a direction, for Θ, for Θ with Ψ, and for the shares.
_DEFAULT = _Allowance(2e7, 30, 80), _Allowance(7e8, 12, 20), _Allowance(5e7, 30, 40), _Allowance(6e8, 4, 30)
_TIGHT = _Allowance(6e7, 40, 200), _Allowance(1.3e10, 30, 150), _Allowance(2.2e10, 30, 800), _Allowance(6e9, 4, 100)
_FOR_ONE_NORM = 1e11  # a few seconds: past this, even the fewest steps are dropped, a stage at a time
_TIGHTER = 100


@dataclass(frozen=True)
class Effort:
    # For a direction: rounds of descent, each from fresh starts and on a fresh working set.
    rounds: int
    starts: int
    iterations: int
    descent_columns: int
    # For a witness: a start, if even that is affordable, then a stage of L-BFGS at each sharpness.
    seeks_witness: bool
    sharpnesses: tuple[int, ...]
    evaluations: int
    witness_columns: int
    # These two searches hold all of X. They get no evaluations where that is too dear, or cannot help.
    coupled_evaluations: int
    share_evaluations: int

    @staticmethod
    def of(cone: Cone, *, tight: bool) -> Effort:
        (n, p), s, outside = cone.design.shape, cone.dim, len(cone.outside)
        for_direction, for_theta, for_psi, for_shares = _TIGHT if tight else _DEFAULT
        descent, witness = cone.capacity(max(700, n)), cone.capacity(max(2500, 4 * n) * (2 if tight else 1))
        # Costs count the matrix products, with rough allowances for the work beside them.
        step = (min(n, s + descent) + 100) * (s + descent)
        theta = (min(n, s + witness) + 4 * s + 50) * (s + witness) * s + 30 * s**3
        squaring = 0 if cone.penalty.blocks.trivial else float((cone.penalty.blocks.sizes**3.0) @ cone.face.inactive)
        loads = 200 * outside * s + 30 * squaring  # of every block, at one level
        evaluations = for_theta.steps(theta)
        stage = 10 * loads + evaluations * (theta + 24 * squaring * witness / max(outside, 1)) + 300 * n * witness
        spare = _FOR_ONE_NORM * (_TIGHTER if tight else 1) - 30 * loads - 4000 * p * s  # after the start and the proof
        pairs = 0 if cone.penalty.blocks.trivial else int(cone.face.inactive.sum()) ** 2
        psi = theta + (min(n, p) + 200) * outside**2 + 4000 * pairs
        held = 0 < outside == cone.capacity(outside)
        injective = held and p <= cone.design.rank_limit
        return Effort(
            rounds=1 if spare < 0 else 5 if tight else 3,
            starts=14 if tight else 6,
            iterations=for_direction.steps(step),
            descent_columns=descent,
            seeks_witness=spare >= 0,
            sharpnesses=(16, 64, 256, 1024)[: min(4 if tight else 3, int(max(spare, 0) / max(stage, 1)))],
            evaluations=evaluations,
            witness_columns=witness,
            coupled_evaluations=for_psi.steps_if_affordable(psi) if held else 0,
            share_evaluations=for_shares.steps_if_affordable((p + n / 20) * p**2) if injective else 0,
        )
