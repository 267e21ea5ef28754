"""Scaling, projections and feature selection."""

from functools import partial

import numpy as np
import scipy.special
from sklearn import feature_selection, preprocessing
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.harness import Case, classes, close
from prpy import *
from prpy.data.splitting import assign_folds


def same_space(ours, theirs):
    """Each column is the peer's, but for shift, sign and scale."""
    return all(abs(np.corrcoef(x, y)[0, 1]) > 0.999 for x, y in zip(ours.T, theirs.T, strict=True))


def mappings(X, y):
    """Each trainable mapping with its peers."""
    solvers = ["covariance_eigh", "full"] if X.size < 1e6 else ["covariance_eigh"] if len(X) > X.shape[1] else ["full"]
    principal = {f"PCA, {solver}": PCA(5, svd_solver=solver) for solver in [*solvers, "arpack"]}
    yield pcam(5), principal
    if len(X) > X.shape[1]:
        yield scalem("variance"), {"StandardScaler": preprocessing.StandardScaler()}
        yield scalem("domain"), {"MinMaxScaler": preprocessing.MinMaxScaler()}
        solvers = {f"LDA, {solver}": LinearDiscriminantAnalysis(solver, n_components=2) for solver in ("svd", "eigen")}
        yield fisherm(2), solvers
    yield featseli("in-in", 5), {"SelectKBest": feature_selection.SelectKBest(k=5)}


def trained_and_applied(rng, objects, features):
    X, y = classes(rng, objects, features, 3)
    A, size = prdataset(X, y), f"{objects:,} × {features:,}"
    for u, peers in mappings(X, y):
        order = np.sort if u.definition.name == "featseli" else None

        def output(w, order=order):
            return X[:, order(+w)] if order else X * w

        yield Case(
            f"train {u.name}, {size}",
            lambda u=u: A * u,
            {name: partial(peer.fit, X, y) for name, peer in peers.items()},
            lambda w, peer, output=output: same_space(output(w), peer.transform(X)),
        )
        w, (name, peer) = A * u, next(iter(peers.items()))
        yield Case(
            f"apply {u.name}, {size}",
            lambda w=w: +(A * w),
            {name.partition(",")[0]: partial(peer.fit(X, y).transform, X)},
            lambda ours, theirs, w=w, order=order: same_space(ours[:, np.argsort(+w)] if order else ours, theirs),
        )
    if objects > features:
        peer = {"normalize": partial(preprocessing.normalize, X)}
        yield Case(f"normm(2), {size}", lambda: +(A * normm(2)), peer, close())
        yield Case(f"sigm, {size}", lambda: +(A * sigm), {"expit": partial(scipy.special.expit, X)}, close())


def search(rng, function, crit, estimator, objects, features, k, target=1.0):
    """Both sides judge by the same five folds."""
    X, y = classes(rng, objects, features)
    A = prdataset(X, y)
    fold = assign_folds(A, 5, np.random.default_rng(0))
    direction = "forward" if function is featself else "backward"
    peers = {
        f"SequentialFeatureSelector, {n_jobs} job{'s' * (n_jobs > 1)}": partial(
            feature_selection.SequentialFeatureSelector(
                estimator, n_features_to_select=k, direction=direction, cv=PredefinedSplit(fold), n_jobs=n_jobs
            ).fit,
            X,
            y,
        )
        for n_jobs in (1, 2)
    }

    def agree(w, peer):
        # Equal counts of errors may be settled either way, so the sets are compared by their value.
        ours, theirs = (feateval(A[:, columns], crit, 5, rng=0) for columns in (+w, peer.get_support()))
        return abs(ours - theirs) < 0.02

    name = f"{function.name} by {getattr(crit, 'name', '1-NN')}, {k} of {features}, {objects:,} objects"
    return Case(name, lambda: A * function(crit, k, 5, rng=0), peers, agree, target)


def cases(rng):
    for objects, features in [(100, 10), (50_000, 100), (300, 3000)]:
        yield from trained_and_applied(rng, objects, features)
    yield search(rng, featself, "NN", KNeighborsClassifier(1), 1000, 30, 10, target=10)
    yield search(rng, featself, "NN", KNeighborsClassifier(1), 10_000, 10, 3)
    yield search(rng, featselb, "NN", KNeighborsClassifier(1), 300, 12, 5)
    yield search(rng, featself, ldc, LinearDiscriminantAnalysis("lsqr"), 1000, 20, 5)
