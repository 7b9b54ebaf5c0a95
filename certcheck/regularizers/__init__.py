"""Penalties, and their faces at a candidate."""
