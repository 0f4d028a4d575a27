import numpy as np
import pytest

from autograder import Comparator


@pytest.fixture
def tiny():
    """The handout's six examples."""
    return np.arange(6.0), np.array([1.0, 3.0, 2.0, 6.0, 5.0, 7.0])


@pytest.fixture
def table():
    """The handout's predictions, from three training sets at two query points."""
    return np.array([[0.0, 4.0], [3.0, 4.0], [6.0, 1.0]])


@pytest.fixture
def wave(rng):
    """wave(n) gives n noisy points of a sine wave, well spread out and in a random order."""

    def make(n):
        x = 2 * (rng.permutation(n) + rng.uniform(0.2, 0.8, n)) / n - 1
        return x, np.sin(3 * x) + 0.2 * rng.randn(n)

    return make


class SamePlot(Comparator):
    """Compares what a plot shows. Its style, its wording and the order of its lines are free."""

    def compare(self, actual, expected):
        return self.walk(self.content(actual), self.content(expected))

    def content(self, axes):
        if not (isinstance(axes, dict) and "lines" in axes):
            return axes
        names = [" ".join(text.lower().replace("-", " ").split()) for text in axes["legend"]]
        return {
            "number of lines": len(axes["lines"]),
            "lines in the legend": dict(zip(names, axes["lines"])),
            "x scale": axes["xscale"],
            "y scale": axes["yscale"],
            "x axis has a label": bool(axes["xlabel"].strip()),
            "y axis has a label": bool(axes["ylabel"].strip()),
        }


@pytest.fixture
def same_plot():
    return SamePlot()
