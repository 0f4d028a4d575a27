import numpy as np
import pytest


@pytest.fixture
def plane():
    """The handout's query (1, 0), and its examples (4, 4), (1, 2) and (5, 0), as Q and X."""
    return np.array([[1.0, 0.0]]), np.array([[4.0, 4.0], [1.0, 2.0], [5.0, 0.0]])


@pytest.fixture
def street():
    """The handout's five examples on a line, and their labels."""
    return np.array([[0.0], [1.0], [3.0], [4.0], [6.0]]), np.array([7, 2, 2, 5, 5])


@pytest.fixture
def three():
    """The handout's three points for regression: (0, 0), (1, 3) and (2, 9)."""
    return np.array([[0.0], [1.0], [2.0]]), np.array([0.0, 3.0, 9.0])


@pytest.fixture
def wave(rng):
    """wave(n, d) gives X, and outputs that are a noisy wave in its first column."""

    def make(n, d):
        X = rng.uniform(0, 3, (n, d))
        return X, 5 + 3 * np.sin(2 * X[:, 0]) + rng.randn(n)

    return make
