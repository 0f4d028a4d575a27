"""Learners to try your code on. There is nothing to write here."""

import numpy as np


def polynomial(order):
    """The learner that fits a polynomial of this order. Order 0 predicts the mean of y.

    >>> learner = polynomial(1)
    >>> h = learner(np.array([0.0, 1.0]), np.array([1.0, 3.0]))
    >>> h(np.array([2.0, 3.0]))
    [5, 7]
    """

    def learner(x, y):
        coefficients = np.polyfit(x, y, order)

        def h(x):
            return np.polyval(coefficients, x)

        return h

    learner.__name__ = f"polynomial({order})"  # How a failed check shows it.
    return learner
