"""Checks that turn any witness into an interval that contains the truth."""
