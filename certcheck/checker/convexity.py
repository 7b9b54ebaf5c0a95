"""Lower bounds on restricted strong convexity, over the cone c‖w‖_B ≤ −⟨s, u⟩ of b = (u, w) with u in T."""

import numpy as np

from certcheck.checker import exact as q
from certcheck.checker.exact import ONE, SLACK, ZERO, Array, Ball, Rational, dot, exact, is_definite, need, root, zeros
from certcheck.checker.face import Face
from certcheck.checker.format import Record
from certcheck.checker.objective import largest


def convexity(face: Face, claim: Record, witness: Record) -> None:
    norm, lower, design = claim["claim"].removeprefix("rsc."), exact(claim["lower"]), face.objective.design
    if norm == "tangent":
        _need_tangent_constant(face, lower)
    elif "matrix" in witness:
        _by_matrix(face, norm, lower, witness, *_cone(face, claim))
    elif "floor" in witness and norm == "support":
        _quickly(face, lower, witness, *_cone(face, claim))
    else:
        need(norm != "l1" and design.p <= design.n, "it has no witness")
        counted = np.full(design.p, ONE if norm == "l2" else ZERO)
        counted[face.tangent] = ONE
        need(is_definite(design.gram(list(range(design.p))) * 2 - np.diag(counted * lower)), "X is not so well spread")


def _need_tangent_constant(face: Face, lower: Rational) -> None:
    size = len(face.tangent)
    definite = size <= face.objective.design.n and is_definite(face.gram * 2 - np.eye(size, dtype=object) * lower)
    need(definite, "the constant on the support is not shown to be so large")


def _cone(face: Face, claim: Record) -> tuple[Array, Rational]:
    """An n-vector v with s = e − Z_Tᵀv, and a positive lower bound on c. A smaller c only widens the cone."""
    objective, v, width = face.objective, zeros(face.objective.design.n), exact(claim["eta"])
    if claim["noisy"]:
        noise = Ball(face.residual.mid * 2 / objective.lam, face.residual.radius * 2 / objective.lam)
        width -= largest(objective.shares(noise, face.inactive))[1]
        v = v if objective.refit else noise.mid  # a refit leaves Z_Tᵀr = 0
    need(width > 0, "the noise leaves the cone no width")
    return v, width


def _quickly(face: Face, lower: Rational, witness: Record, v: Array, width: Rational) -> None:
    """For θ with Z_Tᵀθ = s and gauge ρ < c, the cone has ‖w‖_B ≤ k‖Zb‖ with k = ‖θ‖/(c − ρ).

    As u = Z_T⁺(Zb − Zw), ‖u‖ ≤ (1/σ + k·L)‖Zb‖, where L bounds ‖Z_T⁺Zⱼz‖ for ‖z‖ⱼ ≤ 1.
    """
    objective, F = face.objective, face.whitener
    _need_tangent_constant(face, floor := exact(witness["floor"]))
    dual = face.project(v + exact(witness.get("vector", 0)))[0]
    theta = Ball(dual.mid - v, dual.radius)
    room = width - largest(objective.shares(theta, face.inactive))[1]
    stretch = root(2 / floor)[1]  # 1/σ
    spare = root(2 / lower)[0] - stretch
    need(room > 0 and spare > 0, "its vector leaves no room in the cone, or the bound is above `floor`")
    reach = max((objective.reach[j] for j in face.inactive), default=ZERO) * stretch
    if theta.longest() * reach <= spare * room:
        return
    # FFᵀ stands in for the inverse of Z_TᵀZ_T, which moves Z_T⁺Zⱼz by less than 4·SLACK·reach.
    allowed = spare * room / theta.longest() - 4 * SLACK * reach
    for j, B in objective.design.adjoint(face.columns, dot(F, F.T)):
        if j in face.inactive:
            need(allowed > 0 and _within(B, objective.metric[j] * allowed**2), "a block leans too far on the support")


def _by_matrix(face: Face, norm: str, lower: Rational, witness: Record, v: Array, width: Rational) -> None:
    """Show that ‖Zb‖² ≥ level·N(b)², where N(b)² ≤ Σ onᵢuᵢ² + off·(Σ‖wⱼ‖₂)².

    ‖Zb − Θu‖² ≥ 0 gives ‖Zb‖² − level·N² ≥ uᵀPu + 2wᵀZᵀΘu − level·off·(Σ‖wⱼ‖₂)², with
    P = ΘᵀZ_T + Z_TᵀΘ − ΘᵀΘ − level·diag(on). That is concave in w, so the worst w is t·z in one block, with ‖z‖ⱼ = 1
    and t = −⟨s, u⟩/c. Put u = Fx with F whitening P, f = Fᵀs/c and a = FᵀΘᵀZⱼz. It is then nonnegative if
    |⟨a, f⟩| + ‖f‖·√(‖a‖² + level·off·‖z‖₂²) ≤ 1 − SLACK.
    """
    objective, T = face.objective, face.tangent
    need(T and len(witness["matrix"]) == objective.design.n * len(T), "its matrix has the wrong size")
    theta = exact(witness["matrix"]).reshape(-1, len(T))
    level, on, off = lower / 2, np.full(len(T), ONE), ONE if norm == "l2" else ZERO
    if norm == "l1":  # by Cauchy-Schwarz
        blocks, shares = sorted(set(range(len(objective.blocks))) - face.inactive), exact(witness.get("shares", []))
        need(len(shares) == len(blocks) + 1, "it has the wrong number of shares")
        level, off = lower / len(blocks), shares.sum() / shares[-1]
        for j, share in zip(blocks, shares, strict=False):
            on[np.searchsorted(T, objective.blocks[j])] = shares.sum() / share
    mixed = dot(theta.T, face.columns)
    F: Array = q.whitener(mixed + mixed.T - dot(theta.T, theta) - np.diag(on * level))
    need(F is not None, "its matrix gives no positive definite form")
    f = dot(F.T, face.sign[T] - dot(face.columns.T, v)) / width
    # An error δ in f adds at most δ‖a‖ to the first term, and δ to ‖f‖.
    span = q.length(f) + 2 * q.length(dot(abs(F.T), face.sign_error[T])) / width
    along = objective.shares(Ball(dot(theta, dot(F, f))), face.inactive)
    for j, A in objective.design.adjoint(theta, F):
        if j in face.inactive and span > 0:
            allowed = (1 - SLACK - along[j][1]) / span
            limit = objective.metric[j] * allowed**2 - np.eye(len(A), dtype=object) * (level * off)
            need(allowed > 0 and _within(A, limit), "a block outside the support breaks its matrix's bound")


def _within(rows: Array, limit: Array) -> bool:
    """Whether ‖rowsᵀz‖² < zᵀ·limit·z for every z ≠ 0."""
    return is_definite(limit - dot(rows, rows.T))
