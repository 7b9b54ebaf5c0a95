"""What a user handed over, by role, before any convention is applied."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from certcheck.designs.storage import Storage
from certcheck.numerics.arrays import Floats


@dataclass(frozen=True)
class Inputs:
    """Shapes agree with X (n × p), rows and columns are aligned, and all vectors are finite float64."""

    X: Storage
    y: Floats
    beta_bar: Floats | None = None
    beta_star: Floats | None = None
    groups: np.ndarray | None = None  # a label a column: integers or str
    weights: Floats | None = None  # of any length; the regularizer decides whether it fits
    feature_names: Sequence[str] | None = None
    intercept: float | None = None
    # Stored penalty parameters, under these keys: "lambda", "alpha", "C", "l1_ratio". Not yet checked for sign.
    parameters: Mapping[str, float] = field(default_factory=dict)
    certificate: Floats | None = None  # a user's own Q, with p entries
    witness: Floats | None = None  # a user's own θ, with n entries
    source: str | None = None  # the file, as the user named it
    notes: tuple[str, ...] = ()  # sentences on how it was read: orientation, alignment, anything skipped
