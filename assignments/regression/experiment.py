"""Your regression code on house sales in Ames, Iowa. Run it with `python experiment.py`."""

import matplotlib.pyplot as plt
import numpy as np
from regression import (
    fit_line,
    gradient_descent,
    least_squares,
    polynomial_features,
    predict,
    regularization_path,
    ridge,
    rms_error,
)

from autograder import load_dataset, run_experiment

ames = load_dataset("ames")
area, price = ames["area"], ames["price"] / 1000
AREA, PRICE = "living area (square feet)", "price (thousands of dollars)"


def features(square_feet, degree):
    """Area is standardised first, or its ninth power would swamp the arithmetic."""
    return polynomial_features((square_feet - area.mean()) / area.std(), degree)


def price_against_area():
    """A line through 2,930 house sales"""
    w0, w1 = fit_line(area, price)
    print(f"Each extra square foot adds ${1000 * w1:.0f} to a base of ${1000 * w0:,.0f}.")

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    axes.scatter(area, price, s=6, alpha=0.3, label="a sale")
    ends = np.array([area.min(), area.max()])
    axes.plot(ends, w0 + w1 * ends, color="C3", label=f"price = {w0:.1f} + {w1:.4f} × area")
    axes.set(xlabel=AREA, ylabel=PRICE, title="Ames house prices, and the least-squares line")
    axes.legend()
    return figure


def loss_surface():
    """Gradient descent on the loss surface"""
    # Area in thousands, and not centred: that is what makes the valley long and narrow.
    X = polynomial_features(area / 1000, 1)
    best = least_squares(X, price)
    path = np.array(gradient_descent(X, price, np.array([-120.0, 20.0]), 0.0, 0.25 / len(X), 150))
    for name, w in [("10 steps", path[10]), ("150 steps", path[-1]), ("the closed form", best)]:
        print(f"RMS error from {name}: ${1000 * rms_error(X, price, w):,.0f}")

    w0, w1 = np.linspace(-150, 150, 60), np.linspace(0, 240, 60)
    errors = [[rms_error(X, price, np.array([a, b])) for a in w0] for b in w1]
    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    contours = axes.contour(w0, w1, errors, levels=[58, 62, 70, 85, 110, 150, 200, 260])
    axes.clabel(contours, fontsize=8)
    axes.plot(*path.T, ".-", color="C3", linewidth=0.8, markersize=4, label="gradient descent")
    axes.plot(*best, "k*", markersize=12, label="least squares")
    axes.set(xlabel="intercept $w_0$", ylabel="slope $w_1$ (dollars per square foot)")
    axes.set_title("RMS error of each line, in thousands of dollars")
    axes.legend()
    return figure


def error_against_penalty():
    """A polynomial of degree 9 through 15 houses, tamed by a penalty"""
    ordinary = np.flatnonzero((area > 800) & (area < 2400))
    train, held = np.split(np.random.RandomState(3).permutation(ordinary), [15])
    X, y = features(area[train], 9), price[train]
    log_lams = np.linspace(-10, 14, 49)
    errors = regularization_path(X, y, features(area[held], 9), price[held], np.exp(log_lams))
    best = np.argmin(errors[1])
    for name, i in [("Weakest penalty", 0), ("Best penalty", best)]:
        training, held_out = (f"${1000 * error[i]:,.0f}" for error in errors)
        print(f"{name}, ln λ = {log_lams[i]:g}: RMS error {training}, and {held_out} held out.")

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    left.scatter(area[held], price[held], s=5, color="0.8", label="held out")
    left.scatter(area[train], y, color="k", zorder=3, label="training")
    grid = np.linspace(800, 2400, 300)
    for i, colour in [(0, "C3"), (best, "C2")]:
        curve = predict(features(grid, 9), ridge(X, y, np.exp(log_lams[i])))
        left.plot(grid, curve, color=colour, label=f"ln λ = {log_lams[i]:g}")
    left.set(xlabel=AREA, ylabel=PRICE, ylim=(0, 450), title="Two fits of degree 9")
    left.legend(loc="upper left")
    right.semilogy(log_lams, errors[0], label="training")
    right.semilogy(log_lams, errors[1], label="held out")
    right.axvline(log_lams[best], color="C2", linestyle=":", label="best penalty")
    right.set(xlabel="ln λ", ylabel="RMS error (thousands of dollars)", title="Error against λ")
    right.legend()
    return figure


if __name__ == "__main__":
    run_experiment(price_against_area, loss_surface, error_against_penalty)
