"""What checks, mistakes, alternatives and experiments import."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.compare.agreement import Comparator
    from autograder.compare.freedoms import (
        AnyOrder,
        Each,
        OneOf,
        SameSubspace,
        UpToRelabelling,
        UpToSign,
    )
    from autograder.compare.sampling import SameDistribution, assert_frequencies
    from autograder.course.datasets import load_dataset
    from autograder.course.experiment import run_experiment
    from autograder.course.variants import alternative, mistake

__version__ = "0.1.0"
__all__ = [
    "AnyOrder",
    "Comparator",
    "Each",
    "OneOf",
    "SameDistribution",
    "SameSubspace",
    "UpToRelabelling",
    "UpToSign",
    "alternative",
    "assert_frequencies",
    "load_dataset",
    "mistake",
    "run_experiment",
]

_HOMES = (
    "course.variants",
    "course.datasets",
    "course.experiment",
    "compare.agreement",
    "compare.freedoms",
    "compare.sampling",
)


def __getattr__(name: str) -> Any:
    # On demand, so that a command that needs no numpy does not wait for it.
    for home in _HOMES if name in __all__ else ():
        if value := getattr(import_module(f"{__name__}.{home}"), name, None):
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
