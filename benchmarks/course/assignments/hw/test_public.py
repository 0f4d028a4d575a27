import pytest

pytestmark = pytest.mark.parametrize("rows", [3, 5, 8, 12])


def test_sigmoid(match, rng, rows):
    """Random rows of three features."""
    match.sigmoid(rng.randn(rows, 3))


def test_softmax(match, rng, rows):
    """Random rows of three features."""
    match.softmax(rng.randn(rows, 3))


def test_standardize(match, rng, rows):
    """Random rows of three features."""
    match.standardize(rng.randn(rows, 3))


def test_covariance(match, rng, rows):
    """Random rows of three features."""
    match.covariance(rng.randn(rows, 3))


def test_distances(match, rng, rows):
    """Random rows of three features."""
    match.distances(rng.randn(rows, 3))
