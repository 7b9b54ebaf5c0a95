"""How long the searches run. Steps are counted, not timed, so that results repeat; dearer steps are fewer."""

from __future__ import annotations

from dataclasses import dataclass

from certcheck.solvers.rsc.cone import Cone

_FEWEST_COUPLED = 30  # with fewer evaluations a stage, Ψ gains too little


@dataclass(frozen=True)
class Effort:
    # For a direction: rounds of descent, each from fresh starts and on a fresh working set.
    rounds: int
    starts: int
    iterations: int
    descent_columns: int
    # For a witness: a stage of L-BFGS at each sharpness, with so many evaluations of Θ alone, or of Θ and Ψ.
    sharpnesses: tuple[int, ...]
    evaluations: int
    coupled_evaluations: int
    witness_columns: int

    @staticmethod
    def of(cone: Cone, *, tight: bool) -> Effort:
        n, s, outside = cone.design.shape[0], cone.dim, len(cone.outside)
        descent, witness = cone.capacity(max(700, n)), cone.capacity(max(2500, 4 * n) * (2 if tight else 1))
        # Costs are in multiplications, with rough allowances for the work beside the matrix products.
        step = (min(n, s + descent) + 100) * (s + descent)
        evaluation = (min(n, s + witness) + 4 * s + 50) * (s + witness) * s + 30 * s**3
        pairs = 0 if cone.penalty.blocks.trivial else int(cone.face.inactive.sum()) ** 2
        with_psi = evaluation + (min(n, s + outside) + 200) * outside**2 + 4000 * pairs
        coupled = _steps(2e10, with_psi, 0, 300) if tight else _steps(1.5e8, with_psi, 0, 50)
        if coupled < _FEWEST_COUPLED or not 0 < outside == cone.capacity(outside):
            coupled = 0
        if tight:
            iterations, evaluations = _steps(6e7, step, 40, 200), _steps(1.3e10, evaluation, 16, 150)
            return Effort(5, 14, iterations, descent, (16, 64, 256, 1024), evaluations, coupled, witness)
        iterations, evaluations = _steps(2e7, step, 30, 80), _steps(7e8, evaluation, 8, 20)
        return Effort(3, 6, iterations, descent, (16, 64, 256), evaluations, coupled, witness)


def _steps(budget: float, cost: float, fewest: int, most: int) -> int:
    return max(fewest, min(most, int(budget / cost)))
