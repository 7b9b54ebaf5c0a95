"""Results that hold for the l1 and group penalties alone."""
