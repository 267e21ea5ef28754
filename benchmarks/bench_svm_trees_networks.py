"""Support vector classifiers, trees and networks, beside scikit-learn."""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.bench_classifiers import halves, large_cases, no_more_errors, small_case
from benchmarks.harness import Case, classes, same_labels
from prpy import *


def quadratic(C, **options):
    svm = SVC(C=C, kernel="poly", degree=2, gamma=1, coef0=1, **options)
    return make_pipeline(StandardScaler(with_std=False), svm)


def network(solver):
    """At its default rate Adam is slower on many objects, and on 100 it stops before it has learned anything."""
    layers = MLPClassifier((5,), "logistic", solver=solver, learning_rate_init=0.1, random_state=0)
    return make_pipeline(MinMaxScaler(), layers)


def tree(criterion, **options):
    return {"DecisionTreeClassifier": partial(DecisionTreeClassifier, criterion=criterion, **options)}


LIBLINEAR = {"LinearSVC": partial(LinearSVC, loss="hinge")}
FOREST = {
    "RandomForestClassifier": partial(RandomForestClassifier, 200, max_features=1, n_jobs=-1),
    "the same, one job": partial(RandomForestClassifier, 200, max_features=1),
}
# Each classifier, the large number of objects, its peers, and whether they should give the same labels.
RULES = [
    (svc, 10_000, LIBLINEAR, True),
    (svc("p", 2, 0.001), 5000, {"SVC": partial(quadratic, 0.001)}, True),
    (svc("r", 5), 10_000, {"SVC": partial(SVC, gamma=1 / 25)}, True),
    (treec("infcrit"), 20_000, tree("entropy"), False),
    (stumpc("infcrit"), 20_000, tree("entropy", max_depth=1), True),
    (dtc("gini"), 20_000, tree("gini"), False),
    (randomforestc(rng=0), 5000, FOREST, False),
    (lmnc(5, rng=0), 5000, {"MLPClassifier, L-BFGS": partial(network, "lbfgs")}, False),
    (bpxnc(5, rng=0), 5000, {"MLPClassifier, Adam": partial(network, "adam")}, False),
]


def many_classes(rng, rule, peers, objects, features, count):
    X, y = classes(rng, 2 * objects, features, count, distance=4)
    (X, Z), y = np.split(X, 2), y[:objects]
    T, S = prdataset(X, y), prdataset(Z)
    theirs = {name: lambda peer=peer: peer().fit(X, y).predict(Z) for name, peer in peers.items()}
    name = f"{rule.name}: train and test, {objects:,} × {features}, {count} classes"
    return Case(name, lambda: S * (T * rule) * labeld, theirs, same_labels(0.9), 2 if objects == 100 else 1)


def tuned_width(rng, objects):
    """The peer is given ν, and tries as many widths over the same range."""
    X, y, Z, truth = halves(rng, objects, 5)
    T, S = prdataset(X, y), prdataset(Z)
    search = GridSearchCV(NuSVC(nu=pksvc(T).nu), {"gamma": np.geomspace(1, 6, 13) ** -2})
    peers = {"GridSearchCV, NuSVC": lambda: search.fit(X, y).predict(Z)}
    name, agree = f"rbsvc: train and test, {objects:,} × 5", no_more_errors(truth, 0.02 + objects**-0.5)
    return Case(name, lambda: S * (T * rbsvc) * labeld, peers, agree, 2 if objects == 100 else 1)


def unscaled(rule, peer):
    A = prdatasets("diabetes")
    theirs = {"SVC, 100,000 iterations": lambda: cross_val_predict(peer, +A, A.labels, cv=StratifiedKFold(10))}

    def agree(ours, labels):
        return float(ours) <= np.mean(labels != A.labels) + 0.02

    return Case(f"{rule.name}: 10 folds, unscaled Diabetes", lambda: prcrossval(A, rule, 10, rng=0), theirs, agree)


def cases(rng):
    for rule, objects, peers, exact in RULES:
        yield small_case(rng, rule, peers | ({"SVC": partial(SVC, kernel="linear")} if rule is svc else {}), exact)
        yield from large_cases(rng, rule, objects, peers, exact)
    yield small_case(rng, svc("p", 2), {"SVC": partial(quadratic, 1)}, True)
    yield unscaled(svc, SVC(kernel="linear", max_iter=100_000))
    yield unscaled(svc("p", 2), quadratic(1, max_iter=100_000))
    for size in [(100, 5, 3), (5000, 30, 10)]:
        yield many_classes(rng, libsvc("r", 5), {"SVC": partial(SVC, gamma=1 / 25)}, *size)
    yield from (tuned_width(rng, objects) for objects in (100, 1000))
