"""One-class classifiers beside scikit-learn and HiGHS. A peer that has no threshold gets one from a quantile."""

from functools import partial

import numpy as np
import scipy.sparse as sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.covariance import ShrunkCovariance
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import KFold
from sklearn.neighbors import KernelDensity, NearestNeighbors
from sklearn.svm import OneClassSVM

from benchmarks.harness import Case, classes, close, same_labels
from prpy import *

NU = 0.1


def dense_program(M, nu):
    """The arguments of linprog, which minimises the boundary plus the cost of its slack."""
    n = len(M)
    slacks = n if nu else 0
    costs = np.r_[np.zeros(n), 1, np.full(slacks, 1 / (nu * n or 1))]
    inside = sparse.hstack([sparse.csr_array(M), -np.ones((n, 1)), -sparse.eye_array(n, slacks)])
    bounds = [(0, None)] * n + [(None, None)] + [(0, None)] * slacks
    return costs, inside, np.zeros(n), [np.r_[np.ones(n), np.zeros(slacks + 1)]], [1], bounds


def our_optimum(D, nu):
    w, M = D * dlpdd(nu), +D
    slack = np.maximum(M[:, w.support] @ w.weights[w.support] - w.threshold, 0)
    return w.threshold + (slack.mean() / nu if nu else 0)


def programs(rng):
    plane, wide = rng.normal(size=(2000, 2)), classes(rng, 2000, 50, 5, 6)[0]
    digits = +prdatasets("mfeat_kar")
    for name, nu, M in [
        ("points in a plane", 0, cdist(plane, plane)),
        ("five clusters, asymmetric", NU, cdist(wide, wide) * rng.uniform(1, 1.3, (2000, 2000))),
        ("digits", 0, cdist(digits, digits)),
        ("digits, city-block", NU, cdist(digits, digits, "cityblock")),
    ]:
        peers = {"dense HiGHS": partial(lambda program: linprog(*program).fun, dense_program(M, nu))}
        yield Case(f"dlpdd({nu}), 2,000 objects: {name}", partial(our_optimum, disdataset(M), nu), peers, close(), 30)


def thresholded(remoteness, held_out):
    threshold = np.quantile(held_out, 1 - NU, method="weibull")
    return lambda Z: remoteness(Z) <= threshold


def sklearn_gauss(X):
    remoteness = ShrunkCovariance(shrinkage=0.001).fit(X).mahalanobis
    return thresholded(remoteness, remoteness(X))


def sklearn_parzen(X, h):
    density = KernelDensity(bandwidth=h).fit(X).score_samples
    own = (2 * np.pi * h**2) ** (-X.shape[1] / 2)
    held_out = np.maximum(len(X) * np.exp(density(X)) - own, 1e-300) / (len(X) - 1)
    return thresholded(lambda Z: -density(Z), -np.log(held_out))


def sklearn_knn(X, **options):
    search = NearestNeighbors(n_neighbors=3, n_jobs=-1 if len(X) > 1000 else None, **options).fit(X).kneighbors
    return thresholded(lambda Z: search(Z)[0][:, -1], search()[0][:, -1])


def sklearn_kmeans(X):
    """Folds where kmeans_dd needs them, which is below 400 targets a mean."""

    def fitted(targets):
        model = KMeans(5, n_init=1, tol=1e-5, random_state=0).fit(targets)
        return lambda Z: model.transform(Z).min(axis=1)

    remoteness = fitted(X)
    if len(X) >= 2000:
        return thresholded(remoteness, remoteness(X))
    return thresholded(remoteness, np.concatenate([fitted(X[train])(X[test]) for train, test in KFold(10).split(X)]))


def sklearn_svdd(X, sigma):
    """The optimiser's own threshold, which rejects too many new targets when there are few to train on."""
    model = OneClassSVM(nu=NU, gamma=sigma**-2).fit(X)
    return lambda Z: model.predict(Z) > 0


def accepted(S, w):
    return S * w * labeld == "target"


def nested(ours, theirs):
    """One sphere under two thresholds: what the stricter accepts, the other accepts too."""
    return min(np.mean(ours & ~theirs), np.mean(theirs & ~ours)) <= 0.02 and min(ours.mean(), theirs.mean()) > 0.5


def model_cases(name, u, peer, X, Z, size):
    agree = same_labels(0.8 if len(X) <= 100 else 0.9)  # thresholds and random starts differ
    T = disdataset(X) if name == "dknndd" else prdataset(X)
    S = disdataset(Z, prototypes=T) if name == "dknndd" else prdataset(Z)
    if len(X) <= 100:
        agree = nested if name == "svdd" else agree
        peers = {"scikit-learn": lambda: peer(X)(Z)}
        yield Case(f"{name}, train and test, {size}", lambda: accepted(S, T * u), peers, agree, 2)
        return

    def same_decisions(w, theirs):
        return agree(accepted(S[:1000], w), theirs(Z[:1000]))

    yield Case(f"{name}, train, {size}", lambda: T * u, {"scikit-learn": lambda: peer(X)}, same_decisions)
    w, theirs = T * u, peer(X)
    yield Case(f"{name}, apply, {size}", lambda: accepted(S, w), {"scikit-learn": lambda: theirs(Z)}, agree)


def models(rng, objects, features):
    X, Z = np.split(classes(rng, 2 * objects, features, 5, 4)[0], 2)
    size, sigma = f"{objects:,} × {features}", np.sqrt(X.var(axis=0).sum())
    yield from model_cases("gauss_dd", gauss_dd, sklearn_gauss, X, Z, size)
    yield from model_cases("knndd", knndd(NU, 3), sklearn_knn, X, Z, size)
    yield from model_cases("kmeans_dd", kmeans_dd(rng=0), sklearn_kmeans, X, Z, size)
    yield from model_cases("svdd", svdd(NU, sigma), lambda X: sklearn_svdd(X, sigma), X, Z, size)
    X, Z, size = X[:2000], Z[:2000], f"{min(objects, 2000):,} × {features}"
    yield from model_cases("parzen_dd", parzen_dd(NU, sigma / 3), lambda X: sklearn_parzen(X, sigma / 3), X, Z, size)
    M, N = cdist(X, X), cdist(Z, X)
    yield from model_cases("dknndd", dknndd(NU, 3), lambda M: sklearn_knn(M, metric="precomputed"), M, N, size)


def curves(rng, objects):
    X, labels = classes(rng, objects, 3)
    A = oc_set(prdataset(X, labels), 1)
    output = A * gauss_dd(A)
    scores, size = output.data[:, 0], f"{objects:,} objects"

    def peer_curve():
        false, true, _ = roc_curve(labels == 1, scores, drop_intermediate=False)
        return np.c_[1 - true, false][::-1]

    yield Case(f"dd_roc, {size}", lambda: +(output * dd_roc), {"scikit-learn": peer_curve}, close())
    peers = {"scikit-learn": lambda: roc_auc_score(labels == 1, scores)}
    yield Case(f"dd_auc, {size}", lambda: output * dd_auc, peers, close())


def cases(rng):
    yield from programs(rng)
    for objects, features in [(100, 5), (10_000, 3), (10_000, 30)]:
        yield from models(rng, objects, features)
    for objects in (100, 300_000):
        yield from curves(rng, objects)
