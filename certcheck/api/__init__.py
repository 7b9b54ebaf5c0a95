"""A function a command: each joins solvers to theorems and returns a result."""
