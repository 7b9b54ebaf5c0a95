"""Searches for the two ends of the restricted strong convexity brackets. Nothing here is trusted."""
