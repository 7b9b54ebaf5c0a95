"""Write a proof of a result, and hand a saved one to the checker with its data."""
