"""Your logistic regression on breast tumours. Run it with `python experiment.py`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from logistic import early_stopping, log_likelihood, predict, probability, train
from tumours import SHUFFLES, SIZES, shuffled, trials

from autograder import run_experiment

RIVALS = Path(__file__).with_name("rivals.csv")


def climbing():
    """Climbing from bad weights, with two features"""
    X, y = shuffled(0)
    X, y = X[:320, :3], y[:320]
    start = np.array([20.0, -5.0, 10.0])
    w, history = train(X, y, start, 0.0, 0.005, 150)
    for name, weights, height in [("start", start, history[0]), ("end", w, history[-1])]:
        error = np.mean(y != predict(X, np.array(weights)))
        print(f"At the {name}: log-likelihood {height:,.1f}, and {error:.1%} training error.")

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    left.plot(history)
    left.set(xlabel="step", ylabel="log-likelihood (logarithmic scale)", yscale="symlog")
    left.set_title("Ascent from w = (20, −5, 10)")
    ticks = [50, 100, 200, 500, 1000, 2000, 5000]
    left.set_yticks(np.negative(ticks), [f"−{tick:,}" for tick in ticks])
    a, b = np.meshgrid(np.linspace(-3, 4, 100), np.linspace(-3, 5, 100))
    grid = np.column_stack([np.ones(a.size), a.ravel(), b.ravel()])
    chances = np.reshape(probability(grid, np.array(w)), a.shape)
    contours = right.contour(a, b, chances, levels=[0.1, 0.5, 0.9], colors="k", linewidths=1)
    right.clabel(contours, manual=[(-1.2, 3.8), (-0.7, 3.8), (-0.2, 3.8)])
    right.scatter(*X[y == 0, 1:].T, s=12, alpha=0.6, label="benign")
    right.scatter(*X[y == 1, 1:].T, s=12, alpha=0.6, color="C3", marker="^", label="malignant")
    right.set(xlabel="mean radius (standardised)", ylabel="mean texture (standardised)")
    right.set_title("P(malignant) at the end")
    right.legend()
    return figure


def overfitting():
    """Two cures for overfitting, with 30 features and 60 examples"""
    X, y = shuffled(0)
    fit, held = (X[:60], y[:60]), (X[60:320], y[60:320])
    zeros, rate, steps = np.zeros(31), 0.01, 2000
    # With this much patience it never stops, which shows what stopping avoids.
    _, whole = early_stopping(*fit, *held, rate, steps, steps)
    stopped, history = early_stopping(*fit, *held, rate, steps, 20)
    best = np.argmax(history)
    print(f"Early stopping gives up at step {len(history) - 1}, and keeps step {best}.")
    free, training = train(*fit, zeros, 0.0, rate, steps)
    penalised, _ = train(*fit, zeros, 0.5, rate, steps)
    fits = {"no cure": free, "early stopping": stopped, "penalty, λ = 0.5": penalised}

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    left.semilogx(range(1, steps + 1), np.divide(training[1:], 60), label="training")
    left.semilogx(range(1, steps + 1), np.divide(whole[1:], 260), label="held out")
    left.axvline(best, color="C2", linestyle=":", label="the step that is kept")
    left.set(xlabel="step", ylabel="log-likelihood per example", title="Ascent with no penalty")
    left.legend()
    for (name, w), colour in zip(fits.items(), ["C3", "C2", "C4"]):
        w = np.array(w)
        error = np.mean(y[320:] != predict(X[320:], w))
        likelihood = log_likelihood(X[320:], y[320:], w)
        print(
            f"With {name}: weights of length {np.linalg.norm(w):.1f}, {error:.1%} test error, "
            f"test log-likelihood {likelihood:.1f}."
        )
        right.plot(range(1, 31), np.sort(np.abs(w[1:]))[::-1], ".-", color=colour, label=name)
    right.set(xlabel="rank", ylabel="size of the weight", title="The 30 weights, largest first")
    right.legend()
    return figure


def logistic_error(X, y, X_test, y_test):
    w, _ = train(X, y, np.zeros(31), 0.5, 0.4 / len(y), 400)
    return np.mean(y_test != predict(X_test, np.array(w)))


def side_by_side():
    """Naive Bayes, logistic regression and the perceptron"""
    _, bayes, perceptron = np.loadtxt(RIVALS, delimiter=",").T
    yours = np.array([np.mean([logistic_error(*trial) for trial in trials(n)]) for n in SIZES])
    curves = {"naive Bayes": bayes, "perceptron": perceptron, "logistic regression": yours}

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    for name, errors in curves.items():
        print(f"{name}: {errors[0]:.1%} error from 10 examples, and {errors[-1]:.1%} from 320.")
        style = "o-" if errors is yours else "o--"
        axes.semilogx(SIZES, 100 * errors, style, label=name)
    axes.set_xticks(SIZES, SIZES)
    axes.minorticks_off()
    axes.set(xlabel="training examples", ylabel=f"test error (%), mean of {SHUFFLES} shuffles")
    axes.set(title="Three classifiers on the same tumours", ylim=(0, None))
    axes.legend()
    return figure


if __name__ == "__main__":
    run_experiment(climbing, overfitting, side_by_side)
