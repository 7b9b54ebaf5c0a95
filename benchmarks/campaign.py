"""Try to make a verdict lie: `python -m benchmarks.campaign [PROBLEMS]`, from the checkout, with the test extra.

Every problem goes through `verify`, and one in ten through `bound`, with rational arithmetic as referee.
"""

import sys
import traceback
from collections import Counter, defaultdict
from multiprocessing import Pool

import numpy as np
from threadpoolctl import threadpool_limits

import certcheck
from tests.campaign.audit import audit
from tests.campaign.hard_problems import KINDS, precise_group_value
from tests.referee import exact_lasso

COLUMNS = ("problems", "faults", "(21) undecided", "support undecided", "float64 wrong")


def plain_float_verdict(case):
    """The usual ten lines of NumPy."""
    (X, y), (inside, sign) = case.centred, case.tangent
    active = X[:, inside]
    point = np.linalg.solve(active.T @ active, active.T @ y - case.lam * sign / 2)
    pull = 2 * X.T @ (y - active @ point) / case.lam
    return max(np.linalg.norm(pull[columns]) / weight for columns, weight in case.inactive) < 1


def trial(number):
    seed, position = divmod(number, len(KINDS))
    kind = KINDS[position]
    case = kind(seed)
    try:
        result = certcheck.verify(*case.arguments, **case.keywords)
        audit(case, result)
        if seed % 10 == position:
            audit(case, certcheck.bound(*case.arguments, **case.keywords))
    except Exception:
        print(f"{kind.__name__}({seed})\n{traceback.format_exc(-2)}", file=sys.stderr)
        return kind.__name__, Counter(problems=1, faults=1)
    if case.groups is None:
        holds = (exact := exact_lasso(case)) is not None and exact.value < 1
    else:
        holds = precise_group_value(case, noisy=True) < 1
    try:
        with np.errstate(all="ignore"):
            wrong = plain_float_verdict(case) != holds
    except np.linalg.LinAlgError:
        wrong = holds
    undecided = (claim.status == "undecided" for claim in (result.claims.irrepresentable, result.claims.support))
    return kind.__name__, Counter(dict(zip(COLUMNS, map(int, (1, 0, *undecided, wrong)), strict=True)))


def main(problems=10_500):
    tallies = defaultdict(Counter)
    with Pool(initializer=threadpool_limits, initargs=(1,)) as pool:
        for name, counts in pool.imap(trial, range(problems), chunksize=70):
            tallies[name].update(counts)
    tallies["all"] = sum(tallies.values(), Counter())
    print("| kind |", " | ".join(COLUMNS), "|\n" + "| --- " * (len(COLUMNS) + 1) + "|")
    for name, counts in tallies.items():
        print(f"| {name} |", " | ".join(str(counts[column]) for column in COLUMNS), "|")
    return 1 if tallies["all"]["faults"] else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
