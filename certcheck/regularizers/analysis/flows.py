"""Searches among the flows that meet a demand. They are untrusted: a face repairs each flow before it uses it."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from certcheck.numerics import conic
from certcheck.numerics.arrays import Floats
from certcheck.numerics.conic import Sparse
from certcheck.regularizers.conic import Form


def least_flow(form: Form, demand: Floats) -> tuple[Floats, Floats]:
    """The flow on the form's rows whose largest block is least, and a v with ⟨demand, v⟩/‖v‖_B as large as that."""
    unit, scale = conic.unit_of(demand), conic.unit_of(form.matrix.data)
    found, (prices, _) = _solve(form, np.zeros_like(demand), demand / unit, cost=1.0, level=None)
    return found[:-1] * (unit / scale), -prices


def feasible_range(form: Form, fixed: Floats, moving: Floats, level: float) -> tuple[float, float] | None:
    """The ends of the t ≥ 0 for which a flow with no block above `level` meets fixed + t·moving."""
    unit, scale = conic.unit_of(moving), conic.unit_of(form.matrix.data)
    first, last = (
        float(_solve(form, moving / unit, fixed / scale, cost, level)[0][-1]) * (scale / unit) for cost in (1.0, -1.0)
    )
    return (max(first, 0.0), last) if last > 0 else None


def _solve(form: Form, moving: Floats, fixed: Floats, cost: float, level: float | None) -> tuple[Floats, list[Floats]]:
    """The variables are the flow and t, which costs `cost`. The blocks stay within `level`, or else within t."""
    rows, count = len(form.labels), int(form.labels.max()) + 1
    balance = sparse.hstack([form.matrix.T / conic.unit_of(form.matrix.data), Sparse(-moving[:, None])], format="csr")
    heights = conic.selection(np.full(count, rows), rows + 1) if level is None else Sparse((count, rows + 1))
    within = conic.norms_at_most(conic.selection(np.arange(rows), rows + 1), form.labels, heights, level or 0.0)
    return conic.minimise(np.append(np.zeros(rows), cost), [conic.equal(balance, fixed), within])
