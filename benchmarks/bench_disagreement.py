"""The 18 problems by 13 classifiers, beside the nearest panel that scikit-learn has."""

import warnings

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import Case
from prpy import *
from prpy.studies.problems import training_and_test

SAME_METHOD = [0, 2, 6]  # NMC, UNormalBC and 1-NN, whose errors must agree


def gaussian_weights(distances):
    return np.exp(-((distances / (distances[:, :1] + 1e-12)) ** 2) / 2)


def sklearn_panel():
    """Its Parzen and k-NN stand-ins skip the leave-one-out search that prpy does, and libsvm is capped."""
    return [
        NearestCentroid(),
        LinearDiscriminantAnalysis(),
        GaussianNB(),
        QuadraticDiscriminantAnalysis(reg_param=1e-3),
        make_pipeline(KBinsDiscretizer(10, encode="ordinal", strategy="uniform"), CategoricalNB(min_categories=10)),
        KNeighborsClassifier(15, weights=gaussian_weights),
        KNeighborsClassifier(1),
        KNeighborsClassifier(5),
        LogisticRegression(C=1e6, solver="newton-cholesky"),
        SVC(kernel="linear", max_iter=100_000),
        SVC(kernel="poly", degree=2, gamma=1, coef0=1, max_iter=100_000),
        make_pipeline(StandardScaler(), MLPClassifier((5,), "logistic", solver="lbfgs", max_iter=100, random_state=0)),
        DecisionTreeClassifier(min_samples_leaf=3, random_state=0),
    ]


def sklearn_problem(X, y, splits):
    labels = np.zeros((13, len(y)), y.dtype)
    with warnings.catch_warnings(action="ignore"):
        for train, test in splits:
            labels[:, test] = [clone(model).fit(X[train], y[train]).predict(X[test]) for model in sklearn_panel()]
    tested = np.concatenate([test for _, test in splits])
    labels = labels[:, tested]
    return (labels[:, None] != labels).mean(axis=2), (labels != y[tested]).mean(axis=1)


def as_arrays(T, S):
    A = T if S is None else vertcat(T, S)
    X, y = np.array(A), np.array(A.nlab)
    if S is None:
        return X, y, list(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
    return X, y, [(np.arange(len(T)), np.arange(len(T), len(A)))]


def errors_agree(space, theirs):
    gaps = [(ours.errors - errors)[SAME_METHOD] for ours, (_, errors) in zip(space.disagreements, theirs, strict=True)]
    return np.abs(gaps).mean() < 0.015


def cases(rng):
    randreset(rng)
    drawn = {name: training_and_test(problem) for name, problem in standard_problems().items()}
    problems = {name: T if S is None else (T, S) for name, (T, S) in drawn.items()}
    arrays = [as_arrays(*sets) for sets in drawn.values()]
    for jobs, where in [(1, "one process"), (2, "two workers")]:
        yield Case(
            f"{len(problems)} problems by 13 classifiers, {where}",
            lambda jobs=jobs: problem_space(problems, rng=0, n_jobs=jobs),
            {"scikit-learn panel": lambda jobs=jobs: Parallel(jobs)(delayed(sklearn_problem)(*a) for a in arrays)},
            errors_agree,
            target=3,
        )
