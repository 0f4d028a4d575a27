import numpy as np
import pytest


@pytest.fixture
def tiny():
    """The handout's eight examples: two views of one feature each, and the labels."""
    X1 = np.array([1.0, -1, 3, -2, -1, 0, 1, 0])[:, None]
    X2 = np.array([1.0, -1, 4, -1, 2, -3, 0, -2])[:, None]
    return X1, X2, np.array([1, 0, -1, -1, -1, -1, -1, -1])


@pytest.fixture
def views(rng):
    """views(n, known) gives two noisy views of n examples, and labels for `known` of them."""

    def make(n, known):
        y = np.arange(n) % 2
        X1, X2 = (rng.randn(n, d) + 0.6 * y[:, None] for d in (3, 5))
        labels = np.where(np.arange(n) < known, y, -1)
        order = rng.permutation(n)
        return X1[order], X2[order], labels[order]

    return make
