import numpy as np
import pytest


@pytest.fixture
def five():
    """The handout's five examples: x = 1 to 5, with the labels + + - - +."""
    return np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]), np.array([1, 1, -1, -1, 1])


@pytest.fixture
def problem(rng):
    """problem(n, d) gives X, and noisy labels with as many of one class as of the other."""

    def make(n, d):
        y = rng.permutation(np.resize([1, -1], n))
        return rng.randn(n, d) + 0.5 * y[:, None], y

    return make


@pytest.fixture
def memoriser():
    """A learner that recalls the label of a row it was trained on, and says -1 for any other."""

    def learn(X, y):
        seen = {tuple(row): label for row, label in zip(X, y, strict=True)}
        return lambda Q: np.array([seen.get(tuple(row), -1) for row in Q])

    return learn


@pytest.fixture
def fickle():
    """fickle(seed) is a learner whose answers are scrambled by any change to its examples."""

    def make(seed=0):
        def learn(X, y):
            mix = np.sqrt(seed + 2.5 + np.arange(np.shape(X)[1]))
            phase = 100 * np.sin(np.dot(X, mix) + y).sum()
            return lambda Q: np.where(np.sin(phase * (1 + np.dot(Q, mix))) > 0, 1, -1)

        return learn

    return make


@pytest.fixture
def menu():
    """menu(rule, ...) is a weak learner that picks whichever rule is right on the most weight.

    A rule takes the columns of X, and says where the label is +1.
    """

    def make(*rules):
        def label(rule, Q):
            return np.where(rule(*np.transpose(Q)), 1, -1)

        def learn(X, y, w):
            scores = np.array([np.dot(w, label(rule, X) == y) for rule in rules])
            chosen = rules[np.argmax(scores > scores.max() - 1e-9)]  # Rounding settles no tie.
            return lambda Q: label(chosen, Q)

        return learn

    return make


@pytest.fixture
def as_good():
    """as_good(X, y, w) is a comparator that accepts any stump with the least weighted error."""

    def make(X, y, w):
        def error(stump):
            feature, threshold, sign = stump
            return w[(X[:, int(feature)] > threshold) != (y == sign)].sum()

        def compare(yours, best):
            assert np.shape(yours) == (3,), "A stump is (feature, threshold, sign)."
            assert yours[0] in range(X.shape[1]), "The first item must be a column index."
            assert yours[2] in (-1, 1), "The last item must be -1 or +1."
            assert error(yours) <= error(best) + 1e-8, (
                f"Your stump's weighted error is {error(yours):.4g}, "
                f"but {error(best):.4g} is possible."
            )

        return compare

    return make
