"""Section 6.4: the theorems for a loss with |ℓ‴| ≤ ℓ″."""
