"""Your code on the fuel economy of 392 cars, and on a wave. Run it with `python experiment.py`."""

import matplotlib.pyplot as plt
import numpy as np
from generalization import (
    choose_order,
    decompose_error,
    learning_curve,
    mean_squared_error,
    plot_learning_curve,
    select_and_test,
    split_data,
)
from polynomials import polynomial

from autograder import load_dataset, run_experiment

cars = load_dataset("auto_mpg")
# In tons, weights are close to 1, so their high powers do not swamp the arithmetic.
tons, mpg = cars["weight"] / 2000, cars["mpg"]
WEIGHT, MPG, ERROR = "weight (US tons)", "miles per gallon", "mean squared error"
ORDERS = list(range(9))
NOISE_SD = 0.3


def car_sets(n_training, seed=13):
    """A training set of this size, 100 cars for the test, and the rest held out."""
    shuffle = np.random.RandomState(seed).permutation(len(mpg))
    sets = split_data(tons, mpg, shuffle, len(mpg) - n_training - 100, 100)
    return [(np.array(x), np.array(y)) for x, y in sets]


def overfitting():
    """Polynomials of order 1, 2, 4 and 8 through 20 cars"""
    training, held, _ = car_sets(20)
    fits = {order: polynomial(order)(*training) for order in [1, 2, 4, 8]}
    errors = [[mean_squared_error(h, *part) for part in (training, held)] for h in fits.values()]
    grid = np.linspace(tons.min(), tons.max(), 300)
    figure, panels = plt.subplots(2, 2, figsize=(10, 7), layout="constrained")
    for axes, (order, h), (seen, unseen) in zip(panels.flat, fits.items(), errors):
        title = f"Order {order}: error {seen:.1f} in training, {unseen:,.1f} held out"
        print(title)
        axes.scatter(*held, s=8, color="0.75", label="held out")
        axes.scatter(*training, color="k", zorder=3, label="training")
        axes.plot(grid, h(grid), color="C3", label="fit")
        axes.set(xlabel=WEIGHT, ylabel=MPG, ylim=(0, 50), title=title)
    panels[0, 0].legend()
    return figure


def choosing_the_order():
    """Choosing the order, with those 20 cars and with more"""
    training, held, test = car_sets(20)
    chosen, scores = choose_order(polynomial, ORDERS, *training, 5)
    error = mean_squared_error(polynomial(chosen)(*training), *test)
    print(f"Cross-validation on 20 cars chooses order {chosen}. Test error: {error:.1f}")
    best, error = select_and_test([polynomial(order) for order in ORDERS], training, held, test)
    print(f"The held-out cars choose order {ORDERS[best]}. Test error, once refitted: {error:.1f}")

    fits = [polynomial(order)(*training) for order in ORDERS]
    seen, unseen = ([mean_squared_error(h, *part) for h in fits] for part in (training, held))
    figure, (whole, close) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    for axes in (whole, close):
        axes.plot(ORDERS, seen, "o-", label="training (20 cars)")
        axes.plot(ORDERS, unseen, "o-", label="held out (272 cars)")
        axes.plot(ORDERS, scores, "s--", label="5-fold cross-validation (the 20 cars)")
        axes.set(xlabel="order of the polynomial", ylabel=ERROR)
    whole.set(yscale="log", title="Three measures of error, on a logarithmic scale")
    whole.legend(loc="upper left")
    top = 1.3 * max(seen[0], unseen[0], scores[0])
    close.set(ylim=(0, top), title="A close-up of the smaller errors")
    return figure


def more_data():
    """The learning curve of a parabola, as a mean over 200 splits"""
    sizes = np.array([10, 14, 20, 30, 45, 70, 110, 180])
    splits = [car_sets(sizes[-1], seed) for seed in range(200)]
    curves = [learning_curve(polynomial(2), *train, *held, sizes) for train, held, _ in splits]
    training, held_out = np.mean(curves, axis=0)
    for i in [0, -1]:
        print(f"{sizes[i]} cars: error {training[i]:.1f} in training, {held_out[i]:.1f} held out")
    figure = plot_learning_curve(sizes, training, held_out)
    figure.suptitle("A parabola for fuel economy against weight")
    return figure


def bias_and_variance():
    """Error = bias² + variance + noise, on 300 training sets of 12 points from a known wave"""
    rng = np.random.RandomState(0)

    def noisy(x):
        return x, np.sin(np.pi * x) + NOISE_SD * rng.randn(len(x))

    sets = [noisy(np.linspace(-1, 1, 12)) for _ in range(300)]
    queries = np.linspace(-1, 1, 200)
    truth, orders = np.sin(np.pi * queries), range(11)
    parts = np.array(
        [decompose_error(polynomial(m), sets, queries, truth, NOISE_SD) for m in orders]
    )
    fits = [[polynomial(m)(*examples) for examples in sets] for m in orders]
    measured = [np.mean([mean_squared_error(h, *noisy(queries)) for h in row]) for row in fits]
    for m in [1, 3, 10]:
        terms = " + ".join(f"{part:.3f}" for part in parts[m])
        print(f"Order {m}: {terms} = {parts[m].sum():.3f}. Measured on new data: {measured[m]:.3f}")

    figure, panels = plt.subplots(1, 3, figsize=(13, 4.2), layout="constrained")
    for axes, m in zip(panels, [1, 10]):
        lines = axes.plot(
            queries, np.transpose([h(queries) for h in fits[m][:20]]), "C1", alpha=0.3
        )
        lines[0].set_label("fits to 20 training sets, of 12 points each")
        axes.plot(queries, truth, "k", label="the true wave, sin(πx)")
        axes.plot(*sets[0], "k.", label="one training set")
        axes.set(xlabel="x", ylabel="y", ylim=(-2.6, 3.4), title=f"Order {m}")
        axes.legend(loc="upper left")
    axes, bottom = panels[2], 0
    for i, label, colour in [(2, "noise", "0.75"), (0, "bias²", "C0"), (1, "variance", "C1")]:
        axes.bar(orders, parts[:, i], bottom=bottom, color=colour, label=label)
        bottom = bottom + parts[:, i]
    axes.plot(orders, measured, "ko", label="error measured on new data")
    axes.set(xlabel="order of the polynomial", ylabel=ERROR, xticks=orders, title="The three parts")
    axes.legend()
    return figure


if __name__ == "__main__":
    run_experiment(overfitting, choosing_the_order, more_data, bias_and_variance)
