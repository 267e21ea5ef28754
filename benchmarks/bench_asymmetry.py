"""The asymmetry study and prototype selection, beside plain NumPy and scikit-learn."""

import compileall
import subprocess
import sys

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedShuffleSplit
from threadpoolctl import threadpool_limits

import prpy
from benchmarks.harness import Case, classes, same_labels
from prpy import *

SIZES = (5, 10, 15, 20, 25)


def numpy_forward(M, labels, k):
    """Vectorised, but rescoring every candidate at each step."""
    M = M + np.diag(np.full(len(M), np.inf))
    misses = labels[:, None] != labels
    largest = np.flatnonzero(labels == np.bincount(labels).argmax())
    chosen = [largest[np.nan_to_num(M[np.ix_(largest, largest)], posinf=0).max(axis=0).argmin()]]
    nearest, wrong = M[:, chosen[0]], misses[:, chosen[0]]
    while len(chosen) < k:
        nearer = nearest[:, None] > M
        errors = (nearer & (misses & ~wrong[:, None])).sum(axis=0) - (nearer & (~misses & wrong[:, None])).sum(axis=0)
        errors[chosen] = len(M) + 1
        best = np.flatnonzero(errors == errors.min())
        chosen.append(best[np.minimum(M[:, best], nearest[:, None]).sum(axis=0).argmin()])
        wrong = np.where(nearer[:, chosen[-1]], misses[:, chosen[-1]], wrong)
        nearest = np.minimum(nearest, M[:, chosen[-1]])
    return np.array(chosen)


def sklearn_study(M, labels, rng):
    """The same protocol with its controls; LDA with shrinkage 0.01 stands in for bayesl."""
    upper = np.triu_indices(len(M), 1)
    coefficient = (np.abs(M - M.T)[upper] / (np.minimum(M, M.T)[upper] + 1e-4)).mean() / 2
    errors = {}
    for train, test in StratifiedShuffleSplit(20, train_size=0.2, random_state=0).split(M, labels):

        def error(X, train=train, test=test):
            lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01).fit(X[train], labels[train])
            return np.mean(lda.predict(X[test]) != labels[test])

        chosen = {"forward": train[numpy_forward(M[np.ix_(train, train)], labels[train], 50)]}
        chosen["random"] = rng.permutation(train)[:50]
        for selector, prototypes in chosen.items():
            F, R = M[:, prototypes], M[prototypes[:25]].T
            plain = {k: error(F[:, :k]) for k in {*SIZES, *(2 * k for k in SIZES)}}
            rows = {
                "ds": [plain[k] for k in SIZES],
                "ds2": [plain[2 * k] for k in SIZES],
                "symavg": [error((F[:, :k] + R[:, :k]) / 2) for k in SIZES],
                "eads": [error(np.hstack([F[:, :k], R[:, :k]])) for k in SIZES],
            }
            for space, row in rows.items():
                errors.setdefault((space, selector), []).append(row)
        nearest = labels[train][M[np.ix_(test, train)].argmin(axis=1)]
        errors.setdefault("1-NN", []).append(np.mean(nearest != labels[test]))
    return coefficient, errors


def studies_agree(ours, theirs):
    gaps = [np.mean(ours.errors[key]) - np.mean(theirs[1][key]) for key in ours.errors]
    return np.abs(gaps).max() < 0.02 and np.isclose(ours.coefficient, theirs[0], rtol=0.02)


def with_one_thread(function):
    with threadpool_limits(1):
        return function()


def cases(rng):
    digits = prdatasets("digits_hausdorff")
    M, labels = np.array(digits), np.array(digits.labels)

    def loop():
        return sklearn_study(M, labels, rng)

    yield Case(
        "asymmetry study, 2,000 digits",
        lambda: asymmetry_study(disdataset(M, labels), train=0.2, rng=0),
        {"NumPy and scikit-learn loop": loop, "the loop, one BLAS thread": lambda: with_one_thread(loop)},
        studies_agree,
        target=5,
    )
    for n, k, target in [(200, 10, 1), (5000, 100, 20)]:
        X, y = classes(rng, n, 10, 5, distance=4)
        matrix = +np.sqrt(distm(prdataset(X))) * rng.uniform(1, 1.2, (n, n))
        D = disdataset(matrix, y)
        peers = {"NumPy, rescoring all": lambda matrix=matrix, y=y, k=k: numpy_forward(matrix, y, k)}
        yield Case(
            f"forward selection, {k} of {n:,}", lambda D=D, k=k: +(D * selection(k)), peers, same_labels(1), target
        )

    def imports(modules):
        return lambda: subprocess.run([sys.executable, "-c", f"import {modules}"]).returncode

    compileall.compile_dir(prpy.__path__[0], quiet=1)  # as installing does
    peers = {"import numpy, scipy.linalg": imports("numpy, scipy.linalg")}
    yield Case("import prpy", imports("prpy"), peers, lambda ours, theirs: ours == theirs == 0, target=0.77)
