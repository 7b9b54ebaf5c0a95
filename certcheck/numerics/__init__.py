"""Arithmetic whose results contain the exact value."""
