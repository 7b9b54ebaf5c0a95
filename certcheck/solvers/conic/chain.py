"""Total-variation denoising along a chain, in linear time, by dynamic programming."""

from __future__ import annotations

from collections import deque

import numpy as np

from certcheck.numerics.arrays import Floats
from certcheck.regularizers.analysis.graph import Graph
from certcheck.regularizers.conic import Form


def chain_weights(form: Form) -> Floats | None:
    """The weight on each |βⱼ₊₁ − βⱼ|, if the form has no other terms."""
    size = form.matrix.shape[1]
    if form.parts > 1 or np.bincount(form.labels).max(initial=0) > 1 or (graph := Graph.of(form.matrix)) is None:
        return None
    if (np.abs(graph.heads - graph.tails) != 1).any() or (graph.tails == size).any():
        return None
    return np.bincount(np.minimum(graph.heads, graph.tails), np.abs(graph.scales), size - 1).astype(float)


def denoise(values: Floats, weights: Floats) -> Floats:
    """Minimise ½‖β − values‖² + Σ weightsⱼ|βⱼ₊₁ − βⱼ|.

    The least cost up to j, as a function of βⱼ, has a rising, piecewise linear derivative. Crossing an edge clips it to
    ±weight, and the best βⱼ is βⱼ₊₁ clipped to the two places where that happens.
    """
    knots: deque[tuple[float, float, float]] = deque()  # place, and the steps in slope and intercept there
    ranges, before = [], 0.0
    for value, weight in zip(values.tolist(), [*weights.tolist(), 0.0], strict=True):
        left_slope, left = 1.0, -value - before
        while knots and left_slope * knots[0][0] + left < -weight:
            _, slope, intercept = knots.popleft()
            left_slope, left = left_slope + slope, left + intercept
        right_slope, right = 1.0, -value + before
        while knots and right_slope * knots[-1][0] + right > weight:
            _, slope, intercept = knots.pop()
            right_slope, right = right_slope - slope, right - intercept
        low, high = (-weight - left) / left_slope, (weight - right) / right_slope
        knots.appendleft((low, left_slope, left + weight))
        knots.append((high, -right_slope, weight - right))
        ranges.append((low, high))
        before = weight
    levels, level = [], 0.0
    for low, high in reversed(ranges):
        levels.append(level := min(max(level, low), high))
    return np.array(levels[::-1])
