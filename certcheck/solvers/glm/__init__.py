"""Search under a logistic or Poisson loss."""
