"""Searches for the analysis, sparse group and mixed penalties, by Clarabel."""
