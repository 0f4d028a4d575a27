"""The tumours on which the three classifiers are compared."""

import numpy as np

from autograder import load_dataset

SIZES = [10, 20, 40, 80, 160, 320]
SHUFFLES = 20

_data = load_dataset("breast_cancer")
_features, _malignant = _data["X"].astype(float), 1 - _data["y"].astype(int)


def shuffled(seed):
    """All 569 tumours in a random order, as a design matrix and labels in which 1 is malignant.

    The last 249 are for testing, so they have no say in how the features are scaled.
    """
    order = np.random.RandomState(seed).permutation(len(_features))
    rows = _features[order]
    rows = (rows - rows[:320].mean(axis=0)) / rows[:320].std(axis=0)
    return np.insert(rows, 0, 1, axis=1), _malignant[order]


def trials(size):
    """For each shuffle: `size` training examples, their labels, and the same for the test set."""
    for seed in range(SHUFFLES):
        X, y = shuffled(seed)
        yield X[:size], y[:size], X[320:], y[320:]
