"""The search for matrix witnesses: a start that proves a positive level whenever one can, then stages of L-BFGS."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.solvers.rsc.cone import Cone, Norm, WorkingSet
from certcheck.solvers.rsc.effort import Effort
from certcheck.solvers.rsc.level import SHARP, Pencil
from certcheck.solvers.rsc.ridge import Ridge, affordable_rank
from certcheck.solvers.rsc.stage import Stage
from certcheck.solvers.rsc.witness import Witness, majorant, minorant

_CLOSE = 0.998  # a level this near an attained one ends the search
_SEED_FRACTIONS = 0.3 ** np.arange(30)
_STAGE_FRACTIONS = (1, 0.7, 0.4, 0.2, 0.05)
_SEED_RIDGE = 10


class _Trial(NamedTuple):
    """A witness with the products of Θ and every atom, so that mixing two needs no pass, and each block's load."""

    witness: Witness
    cross: Floats
    loads: Floats


class WitnessSearch:
    def __init__(self, cone: Cone, along: Floats | None, effort: Effort) -> None:
        """`along` is the θ that proves most along the sign."""
        self._cone, self._effort = cone, effort
        if effort.seeks_witness:
            self._start(along)

    def _start(self, along: Floats | None) -> None:
        cone, effort = self._cone, self._effort
        blocks, local = cone.penalty.blocks, cone.face.local.blocks
        theta = along / (cone.reach * cone.width) if along is not None and cone.reach else np.zeros(len(cone.basis))
        theta += cone.basis @ (cone.normal - theta @ cone.basis)
        products = cone.correlate(np.column_stack([cone.basis, theta]))
        self._slack = max(1 - blocks.lengths(products[:, -1]).max(), 0.0)
        # A share is best near the typical size of its block's part of b.
        sizes = np.sqrt(local.total((cone.whitener**2).sum(axis=1)) / (local.sizes * local.count))
        shares = np.append(sizes, cone.stretch.max() + 1e-6 * sizes.max())
        unknown = np.zeros(blocks.count)
        # Θ = slack·θ·normalᵀ/‖θ‖² proves a positive constant along the normal. By concavity, a little of any Θ whose
        # form is positive definite then proves one for every norm.
        row = self._slack / (theta @ theta) * cone.normal
        self._along = _Trial(Witness(0.0, np.outer(theta, row), shares), np.outer(products[:, -1], row), unknown)
        # The basis is such a Θ. A ridge regression on the atoms keeps long ones from swamping it.
        work = cone.working_set(blocks.total((products**2).sum(axis=1)), effort.witness_columns)
        weights = (_SEED_RIDGE + cone.dim) / np.full(len(work.columns), len(work.columns))
        ridge = Ridge(work.atoms, weights, affordable_rank(work.basis))
        seed = work.lift(ridge @ (ridge @ work.basis))
        self._seed = _Trial(Witness(0.0, seed, shares), cone.correlate(seed), unknown)

    def find(self, norm: Norm, attained: float) -> Iterator[Witness]:
        """A witness without Ψ, whose level may be 0, and perhaps one with it. `attained` is a known ‖Xb‖²/N(b)²."""
        cone, effort, goal = self._cone, self._effort, _CLOSE * attained
        if not effort.seeks_witness:
            return
        best = self._mix(norm, self._along, self._seed, _SEED_FRACTIONS)
        evaluations = effort.evaluations // (3 if norm == "l2" else 1)  # without Ψ, l2 soon has no more to gain
        for sharpness in effort.sharpnesses:
            if not 0 < best.witness.level < goal:
                break
            work = cone.working_set(best.loads, effort.witness_columns)
            with suppress(np.linalg.LinAlgError):
                start = best.witness._replace(theta=work.rotate(best.witness.theta))
                found = self._stage(work, norm, sharpness).improve(start, evaluations)
                theta = work.lift(found.theta)
                new = _Trial(found._replace(theta=theta), cone.correlate(theta), best.loads)
                # Blocks outside the working set may object to the whole step.
                best = max(best, self._mix(norm, best, new, _STAGE_FRACTIONS), key=lambda trial: trial.witness.level)
        yield best.witness
        if norm == "l2" and effort.coupled_evaluations and 0 < best.witness.level < goal:
            yield self._couple(best.witness, goal)

    def _stage(self, work: WorkingSet, norm: Norm, sharpness: float) -> Stage:
        """Smoothing must be finer than the slack, which is small where the constant is nearly 0."""
        return Stage(self._cone, work, norm, sharpness * max(1, 0.3 / max(self._slack, 1 / SHARP)))

    def _mix(self, norm: Norm, old: _Trial, new: _Trial, fractions: Iterable[float]) -> _Trial:
        """The best mixture with these falling fractions of `new`. The level is quasiconcave, so a drop ends it."""
        cone = self._cone
        best = old._replace(witness=old.witness._replace(level=0.0))
        for fraction in fractions:
            theta = (1 - fraction) * old.witness.theta + fraction * new.witness.theta
            cross = (1 - fraction) * old.cross + fraction * new.cross
            shares = old.witness.shares ** (1 - fraction) * new.witness.shares**fraction
            metric, costs = majorant(cone, norm, shares, cone.stretch)
            with suppress(np.linalg.LinAlgError):
                pencil = Pencil(minorant(cone.basis, theta), metric, cross, cone.normal, cone.penalty.blocks, costs)
                level, loads = pencil.highest(best.witness.level or new.witness.level)
                if level < best.witness.level:
                    break
                best = _Trial(Witness(level, theta, shares), cross, loads.each)
            if not self._slack:  # `_along` is then 0, and its mixtures are mere multiples
                break
        return best

    def _couple(self, witness: Witness, goal: float) -> Witness:
        """Add Ψ, on all the blocks at once."""
        cone = self._cone
        work = cone.working_set(cone.stretch, len(cone.outside))
        exact = Stage(cone, work, "l2", SHARP)
        best, latest = witness, witness._replace(theta=work.rotate(witness.theta), psi=np.zeros_like(work.atoms))
        for sharpness in self._effort.sharpnesses:
            with suppress(np.linalg.LinAlgError):
                found = self._stage(work, "l2", 2 * sharpness).improve(latest, self._effort.coupled_evaluations)
                level = exact.pencil(found)[0].highest(found.level)[0]
                if level > 0:
                    latest = found._replace(level=level)
                if level > best.level and found.psi is not None:
                    psi = np.zeros(cone.design.shape)  # this one acts on w
                    psi[:, work.columns] = work.penalty.scale.T.times(work.lift(found.psi).T).T / cone.reach
                    best = Witness(level, work.lift(found.theta), found.shares, psi)
            if best.level >= goal:
                break
        return best
