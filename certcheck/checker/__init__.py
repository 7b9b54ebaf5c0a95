"""Confirms a proof in exact arithmetic. It imports nothing else of certcheck. `docs/proofs.md` is its specification.

To audit it, read `format`, `exact`, `design`, `objective`, `face`, `claims` and `convexity`, in that order.
"""
