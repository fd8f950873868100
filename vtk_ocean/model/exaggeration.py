"""The vertical exaggerations that are chosen for the user."""

import numpy as np

MOST_SUGGESTED = 800.0  # for a seabed alone
ROUND_FACTORS = np.outer([1, 10, 100, 1000], [1, 1.5, 2, 3, 4, 5, 6, 8]).ravel()


def round_factor(most: float) -> float:
    """The largest round factor that is at most this, or else 1."""
    return float(ROUND_FACTORS[most >= ROUND_FACTORS].max(initial=1))


def nearest_round_factor(factor: float) -> float:
    return float(ROUND_FACTORS[np.argmin(np.abs(np.log(ROUND_FACTORS / factor)))])
