"""Your probability code on jars of fruit, and on penguins. Run it with `python experiment.py`."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from probability import (
    bayes_classifier,
    bayes_error,
    bayes_rule,
    classifier_error,
    conditional,
    conditionally_independent,
    independent,
    joint_table,
    marginal,
    update_beliefs,
)

from autograder import load_dataset, run_experiment

JARS, FRUITS = ["red", "blue"], ["apple", "orange", "strawberry"]
RED, BLUE, ORANGE = 0, 1, 1
PRIOR = np.array([0.6, 0.4])
LIKELIHOOD = np.array([[2 / 12, 6 / 12, 4 / 12], [3 / 6, 1 / 6, 2 / 6]])


def fraction(probability):
    return str(Fraction(float(probability)).limit_denominator(1000))


def thirtieths(probability):
    return f"{30 * probability:.3g}/30"


def fruit_jars():
    """Which jar did the fruit come from?"""
    joint = np.array(joint_table(PRIOR, LIKELIHOOD))
    posteriors = np.array([bayes_rule(PRIOR, LIKELIHOOD, x) for x in range(len(FRUITS))])
    print(f"P(orange) = {fraction(marginal(joint, 1)[ORANGE])}")
    print(f"P(blue | orange) = {fraction(posteriors[ORANGE, BLUE])}")

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
    left.imshow(joint, cmap="Greens", vmin=0, vmax=0.5, aspect="auto")
    for (y, x), probability in np.ndenumerate(joint):
        left.text(x, y, thirtieths(probability), ha="center", va="center", size=14)
    for ticks, names, axis in [(left.set_yticks, JARS, 0), (left.set_xticks, FRUITS, 1)]:
        labels = [f"{name}\n{thirtieths(p)}" for name, p in zip(names, marginal(joint, axis))]
        ticks(range(len(names)), labels)
    left.set(xlabel="fruit", ylabel="jar", title="The joint table, with its marginals")
    red, blue = np.vstack([PRIOR, posteriors]).T
    seen = ["nothing", *FRUITS]
    for name, share, bottom in [("blue", blue, 0), ("red", red, blue)]:
        bars = right.bar(seen, share, bottom=bottom, color=f"tab:{name}")
        labels = [f"{name}\n{fraction(p)}" for p in share]
        right.bar_label(bars, labels, label_type="center", color="white")
    right.set(xlabel="fruit seen", ylabel="probability of each jar", title="Prior and posteriors")
    return figure


def two_draws():
    """Two draws from the same jar"""
    pairs = np.array([np.outer(row, row).ravel() for row in LIKELIHOOD])
    joint = np.reshape(joint_table(PRIOR, pairs), (2, 3, 3))
    fruits_alone = joint[RED] + joint[BLUE]
    print(f"Independent, given the jar: {bool(conditionally_independent(joint))}")
    print(f"Independent, with the jar unknown: {bool(independent(fruits_alone))}")
    before, after = marginal(joint, 2)[ORANGE], conditional(fruits_alone, 0, ORANGE)[ORANGE]
    print(f"P(second is an orange) = {before:.3f}, but {after:.3f} if the first was.")


def growing_evidence():
    """Forty draws from the blue jar, two hundred times over"""
    series = np.random.RandomState(0).choice(len(FRUITS), size=(200, 40), p=LIKELIHOOD[BLUE])
    blue = np.array([update_beliefs(PRIOR, LIKELIHOOD, draws) for draws in series])[:, :, BLUE]
    for n in [1, 10, 40]:
        print(
            f"After draw {n}, blue is the likelier jar in {np.mean(blue[:, n] > 0.5):.0%} of runs."
        )

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    for i, run in enumerate(blue[:5]):
        axes.plot(run, ".-", linewidth=1, markersize=4, label=f"run {i + 1}")
    axes.plot(blue.mean(axis=0), "k--", linewidth=2, label="mean of all 200")
    axes.set(xlabel="fruits drawn", ylabel="P(blue | the fruits so far)", ylim=(0, 1.02))
    axes.set_title("Belief in the blue jar, when it is the true one")
    axes.legend(loc="lower right")
    return figure


def penguin_classifier():
    """The best guess of a penguin's species from its flipper"""
    penguins = load_dataset("penguins")
    names, sizes = np.unique(penguins["species"], return_counts=True)
    edges = np.arange(170, 240, 5)
    flippers = [penguins["flipper_length"][penguins["species"] == name] for name in names]
    counts = np.array([np.histogram(lengths, edges)[0] for lengths in flippers])
    # The 333 birds are treated as the whole population, so their shares are the probabilities.
    prior, likelihood = sizes / sizes.sum(), counts / sizes[:, np.newaxis]
    joint = np.array(joint_table(prior, likelihood))
    guesses = np.array(bayes_classifier(joint), dtype=int)
    without_prior = np.array(bayes_classifier(likelihood / len(names)), dtype=int)
    print(f"Error of always guessing {names[0]}: {classifier_error(joint, 0 * guesses):.1%}")
    print(f"Error of ignoring the prior: {classifier_error(joint, without_prior):.1%}")
    print(f"Bayes error: {bayes_error(prior, likelihood):.1%}")

    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    for y, name in enumerate(names):
        axes.bar(edges[:-1] + 1.2 + 1.3 * y, joint[y], width=1.3, color=f"C{y}", label=name)
    for edge, y in zip(edges, guesses):
        axes.axvspan(edge, edge + 5, color=f"C{y}", alpha=0.13, linewidth=0, zorder=0)
    axes.set(xlabel="flipper length (mm), in bins of 5", ylabel="P(species, bin)", xticks=edges)
    axes.set(xlim=edges[[0, -1]], title="Each bin is shaded by the Bayes classifier's guess")
    axes.legend()
    return figure


if __name__ == "__main__":
    run_experiment(fruit_jars, two_draws, growing_evidence, penguin_classifier)
