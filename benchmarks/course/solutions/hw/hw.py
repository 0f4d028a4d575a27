import numpy as np


def sigmoid(X):
    """The logistic function of each element."""
    # BEGIN SOLUTION
    return 1 / (1 + np.exp(-X))
    # END SOLUTION


def softmax(X):
    """Each row, turned into probabilities."""
    # BEGIN SOLUTION
    e = np.exp(X - X.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)
    # END SOLUTION


def standardize(X):
    """Each column with mean 0 and variance 1."""
    # BEGIN SOLUTION
    return (X - X.mean(axis=0)) / X.std(axis=0)
    # END SOLUTION


def covariance(X):
    """The covariance of the columns, divided by n."""
    # BEGIN SOLUTION
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)
    # END SOLUTION


def distances(X):
    """The Euclidean distance between each pair of rows."""
    # BEGIN SOLUTION
    return np.sqrt(((X[:, None] - X) ** 2).sum(axis=2))
    # END SOLUTION
