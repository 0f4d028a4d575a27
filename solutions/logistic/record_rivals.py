"""Write assignments/logistic/rivals.csv from the reference naive Bayes and perceptron."""

import runpy
from pathlib import Path

import numpy as np

COURSE = Path(__file__).resolve().parents[2]
NOTE = """\
# Mean test error over tumours.trials(size), from the course's solutions to two other assignments.
# naive_bayes: fit_gaussian with nothing shared and a smoothing of 0.1, without the column of ones.
# perceptron: train, with at most 10 passes and labels of -1 and +1.
# size,naive_bayes,perceptron
"""
tumours = runpy.run_path(str(COURSE / "assignments/logistic/tumours.py"))
bayes = runpy.run_path(str(COURSE / "solutions/naive_bayes/naive_bayes.py"))
perceptron = runpy.run_path(str(COURSE / "solutions/perceptron/perceptron.py"))


def errors(X, y, X_test, y_test):
    gaussians = bayes["fit_gaussian"](X[:, 1:], y, 2, False, False, 0.1)
    by_bayes = bayes["predict_gaussian"](X_test[:, 1:], bayes["class_prior"](y, 2), *gaussians)
    w, _ = perceptron["train"](X, 2 * y - 1, 10)
    by_perceptron = perceptron["predict"](X_test, w) == 1
    return np.mean(by_bayes != y_test), np.mean(by_perceptron != y_test)


def row(size):
    means = np.mean([errors(*trial) for trial in tumours["trials"](size)], axis=0)
    return f"{size},{means[0]:.4f},{means[1]:.4f}\n"


if __name__ == "__main__":
    text = NOTE + "".join(map(row, tumours["SIZES"]))
    (COURSE / "assignments/logistic/rivals.csv").write_text(text, newline="\n")
