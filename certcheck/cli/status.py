"""Exit statuses. Scripts read 0, 1 and 3 as mathematical answers, so nothing else may end with one of them."""

from collections.abc import Iterable

from certcheck.results import Verdict

SUCCESS = 0
OF_VERDICT: dict[Verdict, int] = {"holds": 0, "fails": 1, "undecided": 3}
BAD_INPUT = 2
INTERNAL_ERROR = 70  # EX_SOFTWARE
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # as a shell reports SIGPIPE

_BEST_TO_WORST = (SUCCESS, OF_VERDICT["undecided"], OF_VERDICT["fails"], BAD_INPUT, INTERNAL_ERROR)


def worst(statuses: Iterable[int]) -> int:
    return max(statuses, key=_BEST_TO_WORST.index)
