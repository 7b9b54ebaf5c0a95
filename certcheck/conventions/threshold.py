"""The support of a candidate. Exact zeros define it; one that has none, as from a conic solver, is cut at a gap."""

import numpy as np

from certcheck.numerics.arrays import Floats, Mask
from certcheck.problem import GroupProblem

_CLEAR_GAP = 100.0  # the least ratio between what is kept and what is dropped
_NEGLIGIBLE = 1e-5  # what is dropped moves the fit by at most this share of the largest term
_ROUNDING = 1e-10  # gaps among terms below this share mean nothing
_NOTHING_FITTED = 1e-7  # of ‖y‖: a candidate whose terms are all this small is zero


def cut_candidate(problem: GroupProblem, candidate: Floats, threshold: float | None) -> tuple[Floats, float | None]:
    """The candidate to check, and the size up to which its blocks were dropped."""
    penalty = problem.penalty
    blocks = penalty.blocks
    sizes = blocks.lengths(candidate)
    if threshold is not None:
        dropped = (sizes <= threshold) & ~penalty.free if threshold else np.zeros_like(penalty.free)
    elif (dropped := _below_gap(problem, candidate)).any():
        threshold = float(sizes[dropped].max())
    return np.where(dropped[blocks.labels], 0.0, candidate), threshold or None


def _below_gap(problem: GroupProblem, candidate: Floats) -> Mask:
    blocks, penalised = problem.penalty.blocks, ~problem.penalty.free
    none = np.zeros_like(penalised)
    if not penalised.any() or not blocks.total(np.abs(candidate))[penalised].all():
        return none
    # Terms of the fit, not coefficients, so that the columns' units do not matter.
    terms = blocks.total(np.abs(candidate) * problem.design.norms)
    if terms[penalised].max() <= _NOTHING_FITTED * problem.response.lengths:
        return penalised
    return penalised & (terms <= gap_level(terms[penalised]))


def gap_level(terms: Floats) -> float:
    """The largest of the terms that lie below a clear gap, or −∞ if there is none."""
    ordered, largest = np.sort(terms), terms.max(initial=0.0)
    floored = np.maximum(ordered, _ROUNDING * largest)
    gaps = np.where(ordered[:-1] <= _NEGLIGIBLE * largest, floored[1:] / floored[:-1], 0.0)
    return float(ordered[gaps.argmax()]) if gaps.max(initial=0.0) >= _CLEAR_GAP else -np.inf
