"""The global certificate (7) of data.h5 at η = 1, by CVXPY with Clarabel. Prints the oracle right-hand side."""

import cvxpy as cp
import h5py

with h5py.File("data.h5") as file:
    X, y, beta, lam = (file[key][()] for key in ("X", "y", "beta_bar", "lambda"))
on, phi = beta != 0, cp.Variable(len(y))
constraints = [X[:, on].T @ phi == beta[on] / abs(beta[on]), cp.norm_inf(X[:, ~on].T @ phi) <= 1]
problem = cp.Problem(cp.Minimize(cp.sum_squares(2 * (y - X @ beta) / lam - phi)), constraints)
print(problem.solve(solver=cp.CLARABEL) * lam**2 / 4)
