"""The commands under a logistic or Poisson loss (section 6.4)."""

from certcheck.api.glm.commands import bound, solve, verify

__all__ = ["bound", "solve", "verify"]
