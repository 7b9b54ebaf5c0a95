"""The search for a direction in the cone with a small ‖Xb‖²/N(b)². The problem is not convex, so starts matter."""

import numpy as np

from certcheck import progress
from certcheck.numerics.arrays import Floats, Indices
from certcheck.numerics.ball import roundoff
from certcheck.problem import Restriction
from certcheck.solvers.rsc.cone import Cone, WorkingSet
from certcheck.solvers.rsc.descent import Descent, Size
from certcheck.solvers.rsc.effort import Effort

_FLOOR = np.finfo(np.float64).tiny
_SURVIVORS = 2  # points that go on to the next round
_DRAWS = 128
_SWEEPS = 5
_PAIRED_COLUMNS = 1000


def flattest_in_tangent(restriction: Restriction) -> Floats:
    """A direction in T that X nearly annihilates, for when X is not injective on T."""
    tangent, design = restriction.face.tangent, restriction.problem.design
    chosen = tangent.columns[: design.shape[0] + 1]  # so many are already dependent
    columns = design.columns(chosen).mid
    lengths = np.linalg.norm(columns, axis=0)
    lengths[lengths == 0] = 1
    units = columns / lengths
    shifted = units.T @ units + roundoff(len(columns) + len(chosen)) * np.eye(len(chosen))
    guess = np.random.default_rng(0).standard_normal(len(chosen))
    for _ in range(2):  # inverse iteration
        guess = np.linalg.solve(shifted, guess)
        guess /= np.linalg.norm(guess)
    direction = np.zeros(tangent.ambient)
    direction[chosen] = guess / lengths
    return direction


def find_direction(cone: Cone, norm: Size, start: Floats | None, effort: Effort) -> tuple[Floats, float]:
    """A p-vector and its computed ratio, given a good direction in the cone if one is known."""
    rng = np.random.default_rng(0)
    blocks, tangent = cone.penalty.blocks, cone.face.tangent
    v, z = -cone.normal[:, None], np.zeros((tangent.ambient, 1))
    fit = cone.basis @ v
    if start is not None and cone.reach:
        v, fit = np.linalg.solve(cone.whitener, start[tangent.columns, None]), cone.design.apply(start[:, None]).mid
        z[cone.outside, 0] = cone.penalty.scale.times(start)[cone.outside] / cone.reach
    capacity = cone.capacity(max(effort.descent_columns, 2 * int(np.count_nonzero(z))))
    for done in range(effort.rounds):
        progress.advance("Searching for a flat direction", done / effort.rounds)
        scores = _relative(blocks.lengths(z))
        if capacity < len(cone.outside):  # the blocks in use, then those that would lower the fit most
            scores = scores + 1e-3 * _relative(blocks.lengths(cone.correlate(fit)))
        work = cone.working_set(scores, capacity)
        new_v = _seeds(cone, norm, float(np.linalg.norm(fit[:, 0]) / -(cone.normal @ v[:, 0])), effort.starts, rng)
        new_v /= -(cone.normal @ new_v)
        new_z = np.outer(z[work.columns, 0] / (_FLOOR - cone.normal @ v[:, 0]), np.ones(effort.starts))
        if norm == "l2" and capacity:
            new_z = 0.3 * new_z + _spikes(work, done * effort.starts + np.arange(effort.starts), rng)
        descent = Descent(cone, work, norm)
        if norm == "l1":  # the model knows nothing of the signs of w, so leave some starts to chance
            count = effort.starts // 2
            new_v[:, -count:], new_z[:, -count:] = descent.random_starts(rng, count)
        starts = np.hstack([v, new_v]), np.hstack([z[work.columns], new_z])
        ends, tails, ratios = descent.run(*starts, effort.iterations)
        v, z = ends[:, :_SURVIVORS], np.zeros((tangent.ambient, _SURVIVORS))
        z[work.columns] = tails[:, :_SURVIVORS]
        fit = work.lift(work.basis @ v + work.atoms @ z[work.columns])
    return tangent.lift(cone.whitener @ v[:, 0]) + cone.reach * cone.penalty.unscale.times(z[:, 0]), float(ratios[0])


def _relative(values: Floats) -> Floats:
    """For each row, the most that it has of any column's largest value."""
    return np.asarray((values / (values.max(axis=0) + _FLOOR)).max(axis=1))


def _seeds(cone: Cone, norm: Size, discount: float, count: int, rng: np.random.Generator) -> Floats:
    """Good values of v under a model in which w only shrinks the fit along the normal, by `discount`.

    There u = image·y has the fit ‖y‖, and N(u) is largest at y = imageᵀσ for the best dual vector σ.
    """
    blocks = cone.face.local.blocks
    root = np.eye(cone.dim) + (1 / np.fmin(max(discount, 1e-3), 1) - 1) * np.outer(cone.normal, cone.normal)
    image = cone.whitener @ root
    gram = image @ image.T
    duals = image @ rng.standard_normal((cone.dim, _DRAWS if norm == "l1" else count))
    if norm == "l1":  # local search for the signs, as for a maximum cut
        gram[blocks.labels[:, None] == blocks.labels] = 0
        duals /= blocks.lengths(duals)[blocks.labels]
        for block in np.tile(np.arange(blocks.count), _SWEEPS):
            rows = blocks.members(block)
            pull = gram[rows] @ duals
            pull = np.where(pull.any(axis=0), pull, duals[rows])
            duals[rows] = pull / np.linalg.norm(pull, axis=0)
        distinct = np.unique(-np.linalg.norm(image.T @ duals, axis=0), return_index=True)[1]
        duals = duals[:, np.resize(distinct, count)]
    else:
        duals[:, 0] = np.linalg.eigh(gram).eigenvectors[:, -1]
    return np.asarray(root @ image.T @ duals)


def _spikes(work: WorkingSet, ranks: Indices, rng: np.random.Generator) -> Floats:
    """Values of z on pairs of atoms that nearly cancel, where ‖w‖₂ is large. `ranks` count from the best pair."""
    rest = work.atoms - work.basis @ (work.basis.T @ work.atoms)
    squares, worth = np.einsum("ij,ij->j", rest, rest), work.stretch[work.blocks.labels] ** 2
    pool = np.argsort(squares / worth, kind="stable")[:_PAIRED_COLUMNS]
    rest, squares, worth = rest[:, pool], squares[pool], worth[pool]
    gram = rest.T @ rest
    np.fill_diagonal(gram, 0)
    ratios = (squares[:, None] + squares - 2 * np.abs(gram)) / (worth[:, None] + worth)
    first = np.argsort(ratios.min(axis=1), kind="stable")[ranks % len(gram)]
    second, signs, starts = ratios[first].argmin(axis=1), rng.choice([-1, 1], len(ranks)), np.arange(len(ranks))
    spikes = np.zeros((len(work.columns), len(ranks)))
    spikes[pool[first], starts] = 0.5 * signs
    spikes[pool[second], starts] -= 0.2 * signs * np.sign(gram[first, second])
    return spikes
