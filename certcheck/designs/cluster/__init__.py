"""Passes over X on Dask workers. Only a run with a scheduler or a Dask array imports any of this."""
