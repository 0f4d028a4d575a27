import numpy as np
import pytest


@pytest.fixture
def tiny():
    """The handout's examples: x = 0, 1 and 2, with labels 0, 1 and 1."""
    return np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([0, 1, 1])


@pytest.fixture
def thirds():
    """The handout's weights, (-ln 3, ln 3), which give probabilities of 1/4, 1/2 and 3/4."""
    return np.array([-np.log(3), np.log(3)])


@pytest.fixture
def problem(rng):
    """problem(n, d) gives a design matrix of shape (n, d), and labels that it partly explains."""

    def make(n, d):
        y = rng.permutation(n) % 2
        return np.column_stack([np.ones(n), rng.randn(n, d - 1) + y[:, None]]), y

    return make
