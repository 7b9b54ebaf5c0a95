"""Long arrays round their ends by integer steps, which must agree with `nextafter` everywhere."""

from itertools import product

import numpy as np

from certcheck.numerics.ball import TINY, Ball


def test_long_and_short_balls_have_the_same_ends(ieee):
    sizes = [0.0, 5e-324, TINY, 2.0**-53, 0.1, 1.0, 2.0, np.finfo(float).max, np.inf, np.nan]
    payload = np.array([2**63 - 1]).view(float)[0]  # a NaN whose next bit pattern is −0
    mid, rad = np.array(list(product([*sizes, *np.negative(sizes), payload], sizes))).T
    short, long = Ball(mid, rad), Ball(np.tile(mid, 50), np.tile(rad, 50))
    np.testing.assert_array_equal(long.upper, np.tile(short.upper, 50))
    np.testing.assert_array_equal(long.lower, np.tile(short.lower, 50))
    assert (short.upper[np.isfinite(mid) & (rad > 0)] > mid[np.isfinite(mid) & (rad > 0)]).all()
    assert (long.upper[~np.isfinite(long.mid + long.rad)] == np.inf).all()
