"""Clustering and regression beside scikit-learn and SciPy."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.cluster.vq import kmeans2
from scipy.linalg import lstsq
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import adjusted_rand_score, mean_squared_error
from sklearn.neighbors import KNeighborsRegressor

from benchmarks.harness import Case, classes, close
from prpy import *


def same_clusters(ours, theirs):
    return adjusted_rand_score(ours, theirs) > 0.99


def k_means(rng, objects, features, k):
    """All start from the same means, or the luck of the start would decide."""
    X, _ = classes(rng, objects, features, k, 5)
    A, first = prdataset(X), cdist(X, X[:k]).argmin(axis=1)

    def means():
        members = first == np.arange(k)[:, None]
        return members @ X / members.sum(axis=1, keepdims=True)

    def sklearn():
        return KMeans(k, init=means(), n_init=1, max_iter=300, tol=0).fit(X)

    steps = sklearn().n_iter_  # SciPy has no test for convergence
    peers = {"scikit-learn": lambda: sklearn().labels_, "SciPy": lambda: kmeans2(X, means(), steps, minit="matrix")[1]}
    name = f"prkmeans, {objects:,} × {features}, {k} clusters"
    yield Case(name, lambda: +(A * prkmeans(k, 300, first)), peers, same_clusters)


def hierarchy(rng, objects, kind):
    X, _ = classes(rng, objects, 5, 4)
    M = cdist(X, X)
    D = disdataset(M)
    peers = {
        "SciPy": lambda: fcluster(linkage(squareform(M), kind), 8, "maxclust"),
        "scikit-learn": lambda: AgglomerativeClustering(8, metric="precomputed", linkage=kind).fit_predict(M),
    }
    yield Case(f"hclust, {kind}, {objects:,} objects", lambda: +(D * hclust(kind, 8)), peers, same_clusters, 0.9)


class LeastSquares:
    def fit(self, X, y):
        self.weights = lstsq(np.c_[X, np.ones(len(X))], y, lapack_driver="gelsy")[0]
        return self

    def predict(self, X):
        return X @ self.weights[:-1] + self.weights[-1]


def regression(name, u, peers, X, y, Z):
    size, agree = f"{len(X):,} × {X.shape[1]}", close(1e-3)
    A, S = gendatr(X, y), prdataset(Z)
    if len(X) <= 100:
        both = {peer: lambda model=model: model.fit(X, y).predict(Z) for peer, model in peers.items()}
        yield Case(f"{name}, train and test, {size}", lambda: (S * (A * u)).data[:, 0], both, agree)
        return
    fits = {peer: lambda model=model: model.fit(X, y) for peer, model in peers.items()}
    yield Case(f"{name}, train, {size}", lambda: A * u, fits, lambda w, model: agree((Z * w)[:, 0], model.predict(Z)))
    w, fitted = A * u, {peer: fit() for peer, fit in fits.items()}
    applies = {peer: lambda model=model: model.predict(Z) for peer, model in fitted.items()}
    yield Case(f"{name}, apply, {size}", lambda: (S * w).data[:, 0], applies, agree)


def regressions(rng, objects, features):
    X, Z = np.split(classes(rng, 2 * objects, features)[0], 2)
    y = X[:, :5] @ rng.normal(size=5) + rng.normal(size=objects)
    reg = objects / 100
    alpha = reg * np.abs(lassor(gendatr(X, y), reg).weights).sum() / objects  # the same solution
    if objects > features:
        yield from regression(
            "linearr", linearr, {"scikit-learn": LinearRegression(), "SciPy": LeastSquares()}, X, y, Z
        )
    yield from regression("ridger", ridger, {"scikit-learn": Ridge()}, X, y, Z)
    lassos = {"scikit-learn": Lasso(alpha, precompute=objects > features, tol=1e-6)}
    yield from regression("lassor", lassor(reg), lassos, X, y, Z)
    n = min(objects, 10_000)
    yield from regression("knnr", knnr, {"scikit-learn": KNeighborsRegressor(3)}, X[:n], y[:n], Z[:n])
    output = gendatr(X[:, 0], y)
    peers = {"scikit-learn": lambda: mean_squared_error(y, X[:, 0])}
    yield Case(f"testr, {objects:,} objects", lambda: +(output * testr), peers, close())


def cases(rng):
    for size in [(100, 5, 3), (5000, 2, 10), (50_000, 30, 10)]:
        yield from k_means(rng, *size)
    for objects, kind in [(100, "complete"), (3000, "single"), (3000, "average")]:
        yield from hierarchy(rng, objects, kind)
    for size in [(100, 5), (50_000, 50), (400, 2000)]:
        yield from regressions(rng, *size)
