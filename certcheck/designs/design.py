"""The operator X: block products with proven errors, in as few passes over the storage as possible."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from certcheck.designs.moments import Moments
from certcheck.designs.operator import Operator
from certcheck.designs.passes import Adjoint, Apply, Gather, Job, Squares, run_pass
from certcheck.designs.span import Span, tolerated_remainder
from certcheck.designs.storage import Storage
from certcheck.errors import InputError
from certcheck.numerics import rational
from certcheck.numerics.arrays import Floats, Indices, Mask
from certcheck.numerics.ball import Ball, root_of_squares, roundoff, underflow
from certcheck.numerics.vectors import Vectors, inner_product_error

if TYPE_CHECKING:
    from flint import fmpq_mat

LARGEST_ENTRY = 1e100  # keeps sums of squares far from overflow
_HELD_ENTRIES = 1 << 24  # columns kept in memory between requests
_RECENT_DIRECTIONS = 24  # products kept beyond those that `remember` was asked for


class Design(Operator):
    """X, with its columns centred if the model has an intercept. X itself is never copied or altered."""

    def __init__(
        self, storage: Storage, *, centred: bool = False, offset: Floats | None = None, name: str = "X"
    ) -> None:
        self.storage = storage
        self._offset, self._name = offset, name
        self.shape = storage.shape
        self.centred = centred
        self._passes = 0
        self.ignored: Mask = np.zeros(self.shape[1], dtype=bool)  # columns that count as zero
        self._norms: Floats | None = None
        self._held: dict[int, Floats] = {}
        self._expected: Indices = np.empty(0, dtype=np.intp)
        self._span = Span(Vectors.of(np.empty((self.shape[0], 0))), np.empty((self.shape[1], 0)))
        self._remembered = 0

    @property
    def passes(self) -> int:
        return self._passes

    @property
    def intercept_columns(self) -> Vectors:
        return Vectors.of(np.broadcast_to(1.0, (self.shape[0], int(self.centred))))

    @property
    def norms(self) -> Floats:
        """Upper bounds on the norms of the columns as stored, and so of the centred ones."""
        if self._norms is None:
            self._run([])
        assert self._norms is not None
        return np.where(self.ignored, 0.0, self._norms) if self.ignored.any() else self._norms

    def centre(self, vectors: Vectors) -> Vectors:
        return vectors.centred() if self.centred else vectors

    def response(self, y: Floats) -> Vectors:
        if self._offset is None:
            return self.centre(Vectors.of(y))
        return self.centre(Vectors.of(y) - Vectors.of(self._offset_like(y)))

    def rational_response(self, y: Floats | None) -> fmpq_mat:
        if y is None:
            return rational.rational(np.zeros(self.shape[0]))
        own, offset = (rational.rational(part, centred=self.centred) for part in (y, self._offset_like(y)))
        return own - offset

    def _offset_like(self, y: Floats) -> Floats:
        return np.zeros_like(y) if self._offset is None else np.broadcast_to(self._offset.T, y.T.shape).T

    def intercepts(self, y: Floats, coefficients: Floats) -> Floats:
        if not self.centred:
            return np.empty(0)
        means = Adjoint(self.shape[1], np.full((self.shape[0], 1), 1 / self.shape[0]))
        used = self._used(coefficients)
        if self._held.keys() >= set(used.tolist()):
            means.result[used, 0] = self.stored_columns(used).mean(axis=0)
        else:
            self._run([means])
        return np.asarray((y - self._offset_like(y)).mean(axis=0) - means.result.T @ coefficients).ravel()

    def expect(self, columns: Indices) -> None:
        """Have the next pass, whatever it is for, pick up these columns."""
        self._expected = columns

    def stored_columns(self, columns: Indices) -> Floats:
        """Exactly the numbers stored, before centring."""
        wanted = columns.tolist()
        missing = self._missing(wanted)
        if len(missing):
            if (len(self._held) + len(missing)) * self.shape[0] > _HELD_ENTRIES:
                self._held = {column: self._held[column] for column in wanted if column in self._held}
            picked = self.storage.pick(missing)
            if picked is None:
                self._run([], missing)
            else:
                self._hold(missing, picked)
        matrix = np.empty((self.shape[0], len(wanted)), order="F")
        for position, column in enumerate(wanted):
            matrix[:, position] = 0 if self.ignored[column] else self._held[column]
        return matrix

    def columns(self, columns: Indices) -> Vectors:
        return self.centre(Vectors.of(self.stored_columns(columns)))

    def rational_columns(self, columns: Indices, unknowns: int) -> fmpq_mat:
        if self.shape[0] * len(columns) > rational.LARGEST_ENTRY_COUNT:
            raise rational.TooLargeError
        values = self.stored_columns(columns)
        rational.require_affordable(values, unknowns)
        return rational.rational(values, centred=self.centred)

    def deviations(self, weights: Floats | None = None) -> tuple[Ball, Mask]:
        """Each column's standard deviation, and whether it varies at all over the rows with weight. One pass."""
        moments = Moments(self.shape[1], np.ones(self.shape[0]) if weights is None else weights)
        self._run([moments])
        return moments.deviations(), moments.varies

    def apply(self, coefficients: Floats) -> Vectors:
        used = self._used(coefficients)
        if self._held.keys() >= set(used.tolist()):
            return self.columns(used) @ coefficients[used]
        kept = np.zeros_like(coefficients)
        kept[used] = coefficients[used]
        job = Apply(self.shape[0], kept)
        self._run([job])
        reach = (Ball.of(self.norms[used]) @ kept[used]).rad
        error = reach + underflow(reach, reach, self.shape[0] * len(used))
        return self.centre(Vectors(job.result, np.zeros_like(error)).widened(error))

    def remember(self, vectors: Sequence[Vectors], basis: Vectors | None = None) -> None:
        self._span = self._span.truncated(self._remembered)
        known = self._span
        batch = Vectors.side_by_side(vectors)
        if basis is None:
            directions = known.new_directions(self.centre(batch))
        elif known.size:
            directions = known.new_directions(self.centre(Vectors.side_by_side([basis, batch])))
        else:
            rest = Span(Vectors.of(basis.mid), known.products).new_directions(self.centre(batch))
            directions = np.hstack([basis.mid, rest])
        self._extend(directions)
        self._remembered = self._span.size

    def forget(self) -> None:
        self._span, self._remembered = self._span.truncated(0), 0

    def adjoint(self, vectors: Vectors) -> Ball:
        vectors = self.centre(vectors)  # (CX)ᵀv = Xᵀ(Cv)
        coefficients, remainder = self._span.split(vectors)
        if np.any(remainder.lengths > tolerated_remainder(vectors)):
            batch = Vectors.side_by_side([vectors])
            if len(batch.error) > _RECENT_DIRECTIONS // 4:
                return self._enclosed(self._products(vectors.mid), vectors)
            if self._span.size - self._remembered >= _RECENT_DIRECTIONS:
                self._span = self._span.truncated(self._remembered)
            self._extend(self._span.new_directions(batch))
            coefficients, remainder = self._span.split(vectors)
        # v = Wc + r. The products fl(XᵀW)·c err by at most γ_{n+k}‖x‖·Σ|cₖ|‖wₖ‖, and Xᵀr is at most ‖x‖‖r‖.
        weight = Ball.of(self._span.basis.lengths) @ np.abs(coefficients)
        slack = remainder.norms() + roundoff(self.shape[0] + self._span.size) * weight
        slack_only = Vectors(np.zeros((0, *vectors.mid.shape[1:])), slack.upper)
        lost = underflow(weight.mid, weight.mid, self.shape[0]) * (np.abs(coefficients).sum(axis=0) + self._span.size)
        return self._enclosed(self._span.products @ coefficients, slack_only, lost)

    def _used(self, coefficients: Floats) -> Indices:
        return np.flatnonzero(coefficients.reshape(len(coefficients), -1).any(axis=1) & ~self.ignored)

    def _missing(self, columns: list[int]) -> Indices:
        return np.array(sorted(set(columns) - self._held.keys()), dtype=np.intp)

    def _enclosed(self, products: Floats, vectors: Vectors, lost: Floats | float = 0.0) -> Ball:
        radius = inner_product_error(self.norms, np.zeros(()), vectors)
        radius += 2 * lost
        products[self.ignored] = 0
        return Ball(products, radius)

    def _products(self, vectors: Floats) -> Floats:
        job = Adjoint(self.shape[1], vectors.reshape(len(vectors), -1))
        self._run([job])
        return job.result.reshape(self.shape[1], *vectors.shape[1:])

    def _extend(self, directions: Floats) -> None:
        if directions.shape[1]:
            self._span = self._span.extended(directions, self._products(directions))

    def _run(self, jobs: list[Job], columns: Indices | None = None) -> None:
        """Make one pass. It also picks up the expected columns, and the first finds the norms."""
        n, p = self.shape
        wanted = self._missing(self._expected.tolist() + ([] if columns is None else columns.tolist()))
        gather, squares = Gather(n, wanted), Squares(p)
        run_pass(self.storage, jobs + [gather] * bool(len(wanted)) + [squares] * (self._norms is None))
        self._passes += 1
        self._expected = wanted[:0]
        self._hold(wanted, gather.result)
        if self._norms is None:
            if len(suspect := np.flatnonzero(~(squares.result <= n * LARGEST_ENTRY**2))):
                self._norms = squares.result
                self.stored_columns(suspect[:1])  # raises, and names the entry
            self._norms = root_of_squares(squares.result, n).upper
            self._norms.flags.writeable = False

    def _hold(self, columns: Indices, values: Floats) -> None:
        if not (values.max(initial=0.0) <= LARGEST_ENTRY and values.min(initial=0.0) >= -LARGEST_ENTRY):
            row, position = np.argwhere(~(np.abs(values) <= LARGEST_ENTRY))[0]
            place = f"{self._name}[{row}, {columns[position]}]"
            raise InputError(describe_bad_value(place, float(values[row, position])))
        self._held.update(zip(columns.tolist(), np.asfortranarray(values).T, strict=True))


def describe_bad_value(place: str, value: float) -> str:
    if np.isnan(value):
        return f"{place} is NaN. Drop or impute missing values, as the fit did, and save again."
    if np.isinf(value):
        return f"{place} is infinite. Every value must be finite."
    return f"{place} is {value:.3g}, past the limit of {LARGEST_ENTRY:g}. Rescale it, or refit if a solver diverged."
