"""A learner to co-train. It is given: there is nothing to write here."""

import numpy as np


def nearest_mean(X, y, queries):
    """Score each query by how much nearer it is to the mean of class 1 than to that of the rest.

    The score is the log-odds of class 1, if the classes are equally likely and each is a Gaussian
    with variance 1 in every direction.
    """
    X, positive = np.asarray(X), np.asarray(y) == 1
    one, zero = X[positive].mean(axis=0), X[~positive].mean(axis=0)
    return (np.reshape(queries, (-1, len(one))) - (one + zero) / 2) @ (one - zero)
