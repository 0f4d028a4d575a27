import numpy as np
import pytest


@pytest.fixture
def cars():
    """The handout's eight cars. The columns are cylinders and old, and label 1 is economical."""
    X = np.array([[4, 0], [4, 0], [4, 1], [6, 0], [6, 1], [6, 1], [8, 0], [8, 1]])
    return X, np.array([1, 1, 1, 1, 0, 0, 0, 0])


@pytest.fixture
def car_tree():
    """The handout's tree."""
    six = {"label": 0, "feature": 1, "children": {0: {"label": 1}, 1: {"label": 0}}}
    return {"label": 0, "feature": 0, "children": {4: {"label": 1}, 6: six, 8: {"label": 0}}}


@pytest.fixture
def node():
    """node(label, feature, child, ...) has children for the values 0, 1, ... An int is a leaf."""

    def make(label, feature, *children):
        subtrees = [{"label": child} if isinstance(child, int) else child for child in children]
        return {"label": label, "feature": feature, "children": dict(enumerate(subtrees))}

    return make


@pytest.fixture
def random_tree(rng):
    """random_tree(d) tests all of d features on each path, with branches for two of 0, 1 and 2."""

    def make(d, used=()):
        label = {"label": int(rng.randint(3))}
        if len(used) == d:
            return label
        feature = int(rng.choice([j for j in range(d) if j not in used]))
        children = {value: make(d, (*used, feature)) for value in rng.permutation(3)[:2].tolist()}
        return label | {"feature": feature, "children": children}

    return make
