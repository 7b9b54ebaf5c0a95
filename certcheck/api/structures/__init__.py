"""A file a penalty: it names the solvers to use, and any theorems beyond the shared ones."""
