"""Your estimators on a bent coin, and on penguins. Run it with `python experiment.py`."""

import math

import matplotlib.pyplot as plt
import numpy as np
from estimation import (
    bernoulli_mle,
    beta_density,
    beta_map,
    binomial_probability,
    dirichlet_map,
    dirichlet_predictive,
    gaussian_density,
    gaussian_log_likelihood,
    gaussian_mle,
    multinomial_probability,
    weighted_prediction,
)

from autograder import load_dataset, run_experiment

THETA = 0.7  # The coin's true probability of heads.
A, B = 3, 3  # The prior: probably not far from fair.
FLIPS = (np.random.RandomState(191).rand(1000) < THETA).astype(int)
STYLES = {"MLE": "-", "MAP": "--", "Bayesian": "-."}
penguins = load_dataset("penguins")


def three_estimates(flips):
    counts = np.bincount(flips, minlength=2)
    return {
        "MLE": bernoulli_mle(flips),
        "MAP": beta_map(flips, A, B),
        "Bayesian": dirichlet_predictive(counts, np.array([B, A]))[1],
    }


def estimates_as_data_grow():
    """Three estimates of a coin whose true theta is 0.7"""
    for n in [5, 30, 1000]:
        estimates = ", ".join(f"{k} {v:.3f}" for k, v in three_estimates(FLIPS[:n]).items())
        print(f"{FLIPS[:n].sum()} heads in {n} flips: {estimates}")

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    grid = np.linspace(0.002, 0.998, 300)
    for n, colour in zip([0, 5, 30, 140], plt.cm.viridis([0.85, 0.6, 0.35, 0.0])):
        tails, heads = np.bincount(FLIPS[:n], minlength=2)
        label = f"{heads} heads in {n} flips" if n else f"the prior, Beta({A}, {B})"
        left.plot(grid, beta_density(grid, A + heads, B + tails), color=colour, label=label)
    left.axvline(THETA, color="k", linestyle=":", label="true θ")
    left.set(xlabel="θ", ylabel="density", title="The posterior narrows")
    left.legend()
    sizes = np.arange(1, len(FLIPS) + 1)
    history = [three_estimates(FLIPS[:n]) for n in sizes]
    for name in history[0]:
        right.semilogx(sizes, [estimates[name] for estimates in history], STYLES[name], label=name)
    right.axhline(THETA, color="k", linestyle=":", label="true θ")
    right.set(xlabel="flips", ylabel="estimate of θ", title="The estimates come together")
    right.legend()
    return figure


def typical_error(n, theta):
    """The RMS error of each estimate, exactly: over every number of heads that n flips can give."""
    chances = [binomial_probability(k, n, theta) for k in range(n + 1)]
    outcomes = [three_estimates(np.repeat([1, 0], [k, n - k])) for k in range(n + 1)]
    squares = {name: [(each[name] - theta) ** 2 for each in outcomes] for name in outcomes[0]}
    return {name: np.sqrt(np.dot(chances, errors)) for name, errors in squares.items()}


def when_a_prior_helps():
    """The same prior, on a coin that suits it and on one that does not"""
    sizes = [1, 2, 3, 5, 8, 12, 20, 35, 60, 100]
    figure, panels = plt.subplots(1, 2, figsize=(11, 4.5), sharey=True, layout="constrained")
    for axes, theta in zip(panels, [0.6, 0.97]):
        errors = {n: typical_error(n, theta) for n in sizes}
        summary = ", ".join(f"{name} {error:.3f}" for name, error in errors[5].items())
        print(f"RMS error from 5 flips, if θ = {theta}: {summary}")
        for name in errors[5]:
            curve = [errors[n][name] for n in sizes]
            axes.semilogx(sizes, curve, STYLES[name], linewidth=2, label=name)
        axes.set(xlabel="flips", title=f"True θ = {theta}, with a Beta({A}, {B}) prior")
        axes.legend()
    panels[0].set(ylabel="RMS error of the estimate", ylim=(0, 0.5))
    return figure


def a_prior_with_no_formula():
    """A coin that is probably fair, but may be a trick coin"""
    thetas, prior = np.array([0.5, 0.99]), np.array([0.999, 0.001])
    for theta, probability in zip(thetas, prior):
        print(f"The candidate θ = {theta} has a prior of {probability}.")
    for n in [0, 5, 10, 20]:
        heads = weighted_prediction(np.ones(n, dtype=int), thetas, prior)
        print(f"After {n} heads in a row, P(heads) = {heads:.3f}")


def bayesian_probability(later, seen, alpha):
    """The probability of the counts `later`, averaged over the whole posterior.

    No one theta gives this. Each penguin is predicted from all those before it, and every order
    of the same penguins turns out equally likely.
    """
    chance = math.factorial(later.sum()) / math.prod(map(math.factorial, later))
    for species in np.repeat(np.arange(len(later)), later):
        chance *= dirichlet_predictive(seen, alpha)[species]
        seen = seen + (np.arange(len(seen)) == species)
    return chance


def an_unseen_species():
    """Six penguins are seen, and none is a Chinstrap"""
    names = np.unique(penguins["species"])
    seen, alpha = np.array([4, 0, 2]), np.full(3, 2.0)
    print(f"Counts of {', '.join(names)}: {seen}. The prior is Dirichlet, with α = {alpha}.")
    mle, peak = np.array(dirichlet_map(seen, np.ones(3))), np.array(dirichlet_map(seen, alpha))
    rows = {"The next is a Chinstrap": [mle[1], peak[1], dirichlet_predictive(seen, alpha)[1]]}
    for later in np.array([[3, 1, 2], [1, 4, 1]]):
        rows[f"The next six are {later}"] = [
            multinomial_probability(later, mle),
            multinomial_probability(later, peak),
            bayesian_probability(later, seen, alpha),
        ]
    print(f"{'Probability':24}{'MLE':>10}{'MAP':>10}{'Bayesian':>10}")
    for event, chances in rows.items():
        print(f"{event:24}" + "".join(f"{chance:10.4f}" for chance in chances))


def penguin_flippers():
    """Gaussians fitted to the flippers of 333 penguins"""
    lengths, species = penguins["flipper_length"], penguins["species"]
    by_species = {name: lengths[species == name] for name in np.unique(species)}
    grid, edges = np.linspace(160, 245, 300), np.arange(169.5, 236, 3)
    figure, panels = plt.subplots(1, 2, figsize=(11, 4.5), sharey=True, layout="constrained")
    for axes, groups in zip(panels, [{"All species": lengths}, by_species]):
        total = 0
        for i, (name, x) in enumerate(groups.items()):
            mu, var = gaussian_mle(x)
            total += gaussian_log_likelihood(x, mu, var)
            label = f"{name}: μ = {mu:.1f}, σ = {np.sqrt(var):.1f}"
            print(label)
            colour = f"C{i}" if groups is by_species else "0.3"
            axes.hist(x, edges, density=True, color=colour, alpha=0.3)
            axes.plot(grid, gaussian_density(grid, mu, var), color=colour, label=label)
        print(f"  Log-likelihood: {total:.1f}")
        axes.set(xlabel="flipper length (mm)", ylim=(0, 0.095))
        axes.legend(loc="upper left")
    panels[0].set(ylabel="density (per mm)", title="One Gaussian")
    panels[1].set(title="A Gaussian for each species")
    return figure


if __name__ == "__main__":
    run_experiment(
        estimates_as_data_grow,
        when_a_prior_helps,
        a_prior_with_no_formula,
        an_unseen_species,
        penguin_flippers,
    )
