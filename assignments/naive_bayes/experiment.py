"""Your naive Bayes on text messages and on digits. Run it with `python experiment.py`."""

import matplotlib.pyplot as plt
import numpy as np
from naive_bayes import (
    bag_of_words,
    class_prior,
    classify_documents,
    fit_gaussian,
    fit_multinomial,
    log_posterior,
    multinomial_log_joint,
    parameter_count,
    predict_gaussian,
    sample_gaussian,
    tokenize,
    vocabulary_of,
)

from autograder import load_dataset, run_experiment

sms = load_dataset("sms_spam")
documents, spam = [tokenize(text) for text in sms["text"]], sms["spam"].astype(int)
OLD, NEW = slice(0, 3000), slice(3000, None)
# These are made up. Add your own.
TRIALS = [
    "Are you free for lunch today?",
    "You have won a free prize! Call now to claim.",
    "Please call about your new mobile.",
]

digits = load_dataset("digits")
order = np.random.RandomState(0).permutation(len(digits["labels"]))
pixels = digits["images"][order].reshape(-1, 64).astype(float)
labels = digits["labels"][order].astype(int)
SHARING = {
    "not shared": (False, False),
    "shared across classes": (True, False),
    "shared across features": (False, True),
    "shared across both": (True, True),
}


def telling_words():
    """The words that give spam away"""
    vocabulary = vocabulary_of(documents[OLD])
    X = np.array(bag_of_words(documents[OLD], vocabulary))
    prior = np.array(class_prior(spam[OLD], 2))
    theta = np.array(fit_multinomial(X, spam[OLD], 2, 1.0))
    print(f"{len(X):,} messages, {prior[1]:.1%} of them spam, use {len(vocabulary):,} words.")
    trials = np.array(bag_of_words([tokenize(text) for text in TRIALS], vocabulary))
    log_joint = np.array(multinomial_log_joint(trials, prior, theta))
    for text, (_, probability) in zip(TRIALS, np.exp(log_posterior(log_joint))):
        print(f"P(spam) = {probability:.4f}  {text}")

    evidence = np.log(theta[1] / theta[0])
    ranked = [j for j in np.argsort(evidence) if X[:, j].sum() >= 50]
    shown = ranked[:10] + ranked[-10:]
    figure, axes = plt.subplots(figsize=(7, 5.5), layout="constrained")
    axes.barh([vocabulary[j] for j in shown], evidence[shown], color=["C0"] * 10 + ["C3"] * 10)
    axes.set_xlabel("ln P(word | spam) − ln P(word | not spam)")
    axes.set_title("The most telling of the words used 50 times or more")
    return figure


def spam_filter():
    """A spam filter, at different amounts of smoothing"""
    alphas, truth = [0.001, 0.01, 0.1, 1, 10, 100, 1000, 100_000], spam[NEW]
    missed, blocked = [], []
    for alpha in alphas:
        guess = np.array(classify_documents(documents[OLD], spam[OLD], 2, documents[NEW], alpha))
        missed.append(np.sum(guess < truth))
        blocked.append(np.sum(guess > truth))
        print(
            f"alpha = {alpha:,g}: {np.mean(guess != truth):.1%} error, "
            f"with {missed[-1]} spam missed and {blocked[-1]} good messages blocked."
        )
    print(f"Blocking nothing: {truth.mean():.1%} error, with all {truth.sum()} spam missed.")

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    axes.semilogx(alphas, missed, "o-", color="C3", label=f"spam missed, of {truth.sum()}")
    axes.semilogx(alphas, blocked, "o-", label=f"good messages blocked, of {sum(truth == 0):,}")
    axes.set(xlabel="smoothing α", ylabel="test messages", title="The two kinds of error")
    axes.legend()
    return figure


def digits_from_the_model():
    """Digits read by the model, and drawn from it"""
    naive, full = parameter_count(64, 2, 10)
    print(f"Even black-and-white digits take {full:.1e} parameters, or {naive} if naive.")
    X, y, rng = pixels[:1200], labels[:1200], np.random.RandomState(0)
    prior = np.array(class_prior(y, 10))
    rows = {"a real digit": [X[y == digit][0] for digit in range(10)]}
    for name, sharing in SHARING.items():
        means, variances = np.array(fit_gaussian(X, y, 10, *sharing, 1.0))
        error = np.mean(labels[1200:] != predict_gaussian(pixels[1200:], prior, means, variances))
        print(f"Variances {name}: {error:.1%} error on {len(labels[1200:])} test digits.")
        drawn, classes = map(np.array, sample_gaussian(300, prior, means, variances, rng))
        rows["the means"] = means
        rows[f"drawn, with variances\n{name}"] = [drawn[classes == digit][0] for digit in range(10)]

    figure, grid = plt.subplots(len(rows), 10, figsize=(10, 5.6), layout="constrained")
    for line, (name, images) in zip(grid, rows.items()):
        for axes, image in zip(line, images):
            axes.imshow(image.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
            axes.set(xticks=[], yticks=[])
        line[0].set_ylabel(name, rotation=0, ha="right", va="center")
    figure.suptitle("Gaussian naive Bayes, with four ways to share the variances")
    return figure


if __name__ == "__main__":
    run_experiment(telling_words, spam_filter, digits_from_the_model)
