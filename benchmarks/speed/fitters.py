"""Fit data.h5 with one tool, at its default tolerance. Arguments: TOOL GROUP [warm].

With `warm`, print the seconds of a later fit, on an X already in memory by columns, and the relative duality gap.
"""

import sys
import time
import warnings

import h5py
import numpy as np


def sklearn(X, y, lam, group):
    from sklearn.linear_model import Lasso

    return Lasso(lam / (2 * len(y)), fit_intercept=False).fit(X, y).coef_


def _like_sklearn(package, X, y, lam, group):
    keywords = {"alpha": lam / (2 * len(y)), "fit_intercept": False}
    return (package.Lasso(**keywords) if group == 1 else package.GroupLasso(group, **keywords)).fit(X, y).coef_


def celer(*problem):
    return _like_sklearn(__import__("celer"), *problem)


def skglm(*problem):
    return _like_sklearn(__import__("skglm"), *problem)


def adelie(X, y, lam, group):
    from adelie import glm, grpnet

    warnings.simplefilter("ignore")  # it would like X by columns
    starts = np.arange(0, X.shape[1], group)
    keywords = {"groups": starts, "penalty": np.ones(len(starts)), "intercept": False, "progress_bar": False}
    state = grpnet(X, glm.gaussian(y), lmda_path=np.array([lam / (2 * len(y))]), early_exit=False, **keywords)
    return state.betas[-1].toarray().ravel()


def _own(command, *arrays, lam, group):
    import certcheck

    penalty = {"regularizer": "group", "group_size": group} if group > 1 else {}
    return getattr(certcheck, command)(*arrays, lam=lam, **penalty)


def solve(X, y, lam, group):
    return _own("solve", X, y, lam=lam, group=group).beta_hat


def verify(X, y, lam, group):
    with h5py.File("data.h5") as file:
        beta = file["beta_bar"][:]
    _own("verify", X, y, beta, lam=lam, group=group)
    return beta


def relative_gap(X, y, lam, group, beta):
    residual = y - X @ beta
    primal = residual @ residual + lam * np.linalg.norm(beta.reshape(-1, group), axis=1).sum()
    theta = residual / max(1, 2 / lam * np.linalg.norm((residual @ X).reshape(-1, group), axis=1).max())
    return abs(primal - theta @ (2 * y - theta)) / primal


def main(tool, group, warm=False):
    with h5py.File("data.h5") as file:
        X, y, lam = file["X"][:], file["y"][:], float(file["lambda"][()])
    fit, problem = globals()[tool], (np.asfortranarray(X) if warm else X, y, lam, int(group))
    fit(*problem)
    if warm:
        times = []
        for _ in range(3):
            start = time.perf_counter()
            beta = fit(*problem)
            times.append(time.perf_counter() - start)
        print(min(times), relative_gap(*problem, beta))


if __name__ == "__main__":
    main(*sys.argv[1:])
