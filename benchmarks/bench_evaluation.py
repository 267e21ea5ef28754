"""Criteria, curves and validation. The classifier in a validation is a cheap one, so that its own cost shows."""

from functools import partial

import numpy as np
from sklearn import metrics, model_selection
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid

from benchmarks.harness import Case, classes, close
from prpy import *


def criteria(rng, objects):
    A = prdataset(*classes(rng, objects, 5))
    output = A * ldc(A)
    true, scores, size = A.labels, output.values, f"{objects:,} objects"
    assigned, margin = output * labeld, scores[:, 1] - scores[:, 0]
    peer = {"zero_one_loss": partial(metrics.zero_one_loss, true, assigned)}
    yield Case(f"testc, {size}", lambda: float(output * testc), peer, close())
    peer = {"roc_auc_score": partial(metrics.roc_auc_score, true, margin)}
    yield Case(f"testauc, {size}", lambda: 1 - float(output * testauc), peer, close())
    peer = {"confusion_matrix": partial(metrics.confusion_matrix, true, assigned)}
    yield Case(f"confmat of an output, {size}", lambda: +(output * confmat), peer, np.array_equal)
    yield Case(f"confmat of labels, {size}", lambda: +confmat(true, assigned), peer, np.array_equal)
    yield Case(
        f"prroc, every threshold, {size}",
        lambda: output * prroc([], 2, np.inf),
        {"roc_curve": partial(metrics.roc_curve, true, margin, pos_label=2, drop_intermediate=False)},
        lambda e, peer: np.isclose(metrics.auc(e.xvalues, +e), 1 - metrics.auc(*peer[:2])),
    )


def on_one_or_two_jobs(name, function):
    return {f"{name}, 1 job": partial(function, n_jobs=1), f"{name}, 2 jobs": partial(function, n_jobs=2)}


def cross_validation(rng, objects, features, folds):
    X, y = classes(rng, objects, features)
    A = prdataset(X, y)
    splits = model_selection.PredefinedSplit(prcrossval(A, [], folds, rng=0)[0])
    return Case(
        f"prcrossval of nmc, {folds or objects} folds, {objects:,} × {features}",
        lambda: float(A * prcrossval(nmc, folds, rng=0)),
        on_one_or_two_jobs(
            "cross_val_score", partial(model_selection.cross_val_score, NearestCentroid(), X, y, cv=splits)
        ),
        lambda error, scores: np.isclose(error, 1 - scores.mean(), atol=1e-3),
    )


def learning_curve(rng, objects, features):
    X, y = classes(rng, objects, features)
    A, sizes = prdataset(X, y), [objects // 10, objects // 5, objects // 2]
    splits = model_selection.StratifiedShuffleSplit(10, test_size=0.5, random_state=0)
    peer = partial(model_selection.learning_curve, NearestCentroid(), X, y, train_sizes=sizes, cv=splits)

    def agree(curve, theirs):
        """The samples differ, so the means may differ by their standard errors."""
        errors = 1 - theirs[2]
        noise = np.hypot(curve.std[0], errors.std(axis=1, ddof=1) / np.sqrt(10))
        return (abs(+curve - errors.mean(axis=1)) < 4 * noise).all()

    return Case(
        f"cleval of nmc, 3 sizes, 10 repeats, {objects:,} × {features}",
        lambda: A * cleval(nmc, sizes, 10, rng=0),
        on_one_or_two_jobs("learning_curve", peer),
        agree,
    )


def tuning(rng, objects, features):
    X, y = classes(rng, objects, features)
    A, values = prdataset(X, y), [0.001, 0.01, 0.1, 0.3, 0.9]

    def peer(n_jobs):
        search = model_selection.GridSearchCV(LinearDiscriminantAnalysis("lsqr"), {"shrinkage": values}, n_jobs=n_jobs)
        return search.fit(X, y)

    return Case(
        f"regoptc of ldc, 5 values, {objects:,} × {features}",
        lambda: A * regoptc(ldc, {"s": values}),
        on_one_or_two_jobs("GridSearchCV", peer),
        lambda w, search: np.mean(A * w * labeld == search.predict(X)) > 0.9,
    )


def cases(rng):
    for objects in (100, 1_000_000):
        yield from criteria(rng, objects)
    yield cross_validation(rng, 200, 5, None)
    yield cross_validation(rng, 50_000, 50, 10)
    for objects, features in [(200, 5), (20_000, 50)]:
        yield learning_curve(rng, objects, features)
        yield tuning(rng, objects, features)
