"""Your code on handwritten digits and Seattle's weather. Run it with `python experiment.py`."""

import matplotlib.pyplot as plt
import numpy as np
from neighbors import (
    KNNClassifier,
    choose_width,
    distances,
    k_nearest,
    kernel_regression,
    knn_regression,
    leave_one_out_error,
)

from autograder import load_dataset, run_experiment

digits = load_dataset("digits")
pixels, labels = digits["images"].reshape(-1, 64).astype(float), digits["labels"].astype(int)
train, test = np.split(np.random.RandomState(0).permutation(len(labels)), [900])

weather = load_dataset("seattle_weather")
days, temperature = weather["day"][:730, np.newaxis], weather["temp_max"][:730]
known, held = np.split(np.random.RandomState(0).permutation(730), [120])
X, y = days[known], temperature[known]
WIDTHS = np.geomspace(1, 300, 40)


def classify(k, metric):
    """Labels for the test digits, in batches to keep the tables of distances small."""
    model = KNNClassifier(k, metric).fit(pixels[train], labels[train])
    return np.concatenate([model.predict(pixels[batch]) for batch in np.array_split(test, 9)])


def held_out_error(predictions):
    """The RMS error on the held-out days, of predictions for every day."""
    return np.sqrt(np.mean((predictions - temperature)[held] ** 2))


def error_against_k():
    """Digits: 900 to remember, and 897 to classify"""
    ks = [1, 3, 5, 9, 17, 33, 65]
    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    for metric, style in [("euclidean", "o-"), ("manhattan", "s-"), ("cosine", "^-")]:
        errors = [100 * np.mean(classify(k, metric) != labels[test]) for k in ks]
        print(
            f"Error by {metric} distance: {errors[0]:.1f}% at k = 1, {errors[-1]:.1f}% at k = 65."
        )
        axes.semilogx(ks, errors, style, label=metric)
    axes.set_xticks(ks, ks)
    axes.minorticks_off()
    axes.set(xlabel="neighbours k", ylabel="test error (%)", title="Handwritten digits", ylim=0)
    axes.legend()
    return figure


def misread_digits():
    """Digits that five neighbours get wrong"""
    guesses = classify(5, "euclidean")
    wrong = np.flatnonzero(guesses != labels[test])
    print(f"{len(wrong)} of {len(test)} digits are misread.")
    shown = wrong[:11]
    neighbors = k_nearest(distances(pixels[test[shown]], pixels[train], "euclidean"), 5)

    figure, panels = plt.subplots(6, 11, figsize=(12, 7), layout="constrained")
    for column, i, rows in zip(panels.T, shown, neighbors):
        for axes, row in zip(column, [test[i], *train[rows]]):
            axes.imshow(pixels[row].reshape(8, 8), cmap="Reds" if row == test[i] else "Greys")
            if row != test[i]:
                axes.text(-0.3, -0.2, labels[row], color="C0", weight="bold", va="top")
        column[0].set_title(f"{labels[test[i]]}, read as {guesses[i]}", size=10)
    plt.setp(panels, xticks=[], yticks=[])
    for axes, name in zip(panels[:, 0], ["query", "nearest", "2nd", "3rd", "4th", "5th"]):
        axes.set_ylabel(name)
    figure.suptitle(
        f"{len(shown)} of the {len(wrong)} misread digits, each above its five nearest neighbours, "
        "whose labels are in blue"
    )
    return figure


def three_widths():
    """Two years of Seattle's daily highs, from 120 of their days"""
    widths = {"Narrow": 2, "Chosen": choose_width(X, y, WIDTHS), "Wide": 200}
    curves = {
        f"{name} kernel, {width:.0f} days": kernel_regression(X, y, days, width)
        for name, width in widths.items()
    }
    curves["Mean of 7 neighbours"] = knn_regression(X, y, days, 7)

    figure, panels = plt.subplots(
        2, 2, figsize=(11, 6.5), layout="constrained", sharex=True, sharey=True
    )
    for axes, (name, curve) in zip(panels.flat, curves.items()):
        title = f"{name}: held-out RMS error {held_out_error(curve):.2f} °C"
        print(title)
        axes.scatter(days[held], temperature[held], s=5, color="0.8", label="held out")
        axes.scatter(X, y, s=9, color="k", label="training")
        axes.plot(days, curve, color="C3", label="prediction")
        axes.set(xlabel="days since 1 January 2012", ylabel="daily high (°C)", title=title)
        axes.label_outer()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def error_against_width():
    """Choosing the width without looking at the held-out days"""
    left_out = np.sqrt([leave_one_out_error(X, y, width) for width in WIDTHS])
    curves = np.array([kernel_regression(X, y, days, width) for width in WIDTHS])
    training = np.sqrt(np.mean((curves[:, known] - y) ** 2, axis=1))
    held_out = list(map(held_out_error, curves))
    chosen, best = choose_width(X, y, WIDTHS), WIDTHS[np.argmin(held_out)]
    print(f"Leaving one out chooses {chosen:.0f} days. The held-out days would choose {best:.0f}.")

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    for errors, name in [
        (training, "training"),
        (left_out, "leave-one-out"),
        (held_out, "held out"),
    ]:
        axes.semilogx(WIDTHS, errors, label=name)
    axes.axvline(chosen, color="k", linestyle=":", label="chosen width")
    axes.set(xlabel="kernel width (days)", ylabel="RMS error (°C)", title="Error against width")
    axes.legend()
    return figure


if __name__ == "__main__":
    run_experiment(error_against_k, misread_digits, three_widths, error_against_width)
