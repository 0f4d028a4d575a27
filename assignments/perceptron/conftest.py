"""The data are small whole numbers, so that a score of 0 is exactly 0 in any order of adding."""

import numpy as np
import pytest


@pytest.fixture
def tiny():
    """The handout's three examples and their labels."""
    return np.array([[1.0, 2.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, -1.0]]), np.array([1, -1, 1])


@pytest.fixture
def xor():
    """The corners of the unit square, labelled +1 where the coordinates differ."""
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([-1, 1, 1, -1])


@pytest.fixture
def noise(rng):
    """noise(n, d) gives n examples with a column of ones, and labels that are coin tosses."""

    def make(n, d):
        X = np.column_stack([np.ones(n), rng.randint(-3, 4, (n, d - 1))])
        return X, rng.choice([-1, 1], n)

    return make


@pytest.fixture
def separable(noise, rng):
    """separable(n, d) is the same, but the last column gives the label away."""

    def make(n, d):
        X, y = noise(n, d)
        X[:, -1] = y * rng.randint(1, 3, n)
        return X, y

    return make
