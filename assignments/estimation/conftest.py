import numpy as np
import pytest


@pytest.fixture
def flips():
    """The handout's four heads and one tail."""
    return np.array([1, 1, 0, 1, 1])


@pytest.fixture
def samples():
    """The handout's five measurements."""
    return np.array([2.0, 4.0, 5.0, 6.0, 8.0])


@pytest.fixture
def shuffled(rng):
    """shuffled(heads, tails) gives that many of each, in a random order."""

    def make(heads, tails):
        return rng.permutation(np.repeat([1, 0], [heads, tails]))

    return make
