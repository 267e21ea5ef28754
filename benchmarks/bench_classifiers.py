"""The statistical classifiers and densities, beside scikit-learn and SciPy."""

import numpy as np
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler

from benchmarks.harness import Case, classes, close, same_labels
from prpy import *


class ByDensity:
    """The Bayes classifier on one of scikit-learn's densities for each class."""

    def __init__(self, density):
        self.density = density

    def fit(self, X, y):
        self.labels, self.sizes = np.unique(y, return_counts=True)
        self.models = [self.density().fit(X[y == label]) for label in self.labels]
        return self

    def predict(self, X):
        logs = np.column_stack([model.score_samples(X) for model in self.models])
        return self.labels[(logs + np.log(self.sizes)).argmax(axis=1)]


def mixture(k):
    return GaussianMixture(k, tol=1e-4, max_iter=1000, random_state=0)


def histograms():
    return make_pipeline(KBinsDiscretizer(10, encode="ordinal", strategy="uniform"), CategoricalNB(min_categories=10))


def neighbours(k):
    return {
        "KNeighborsClassifier": lambda: KNeighborsClassifier(k, n_jobs=-1),
        "the same, one job": lambda: KNeighborsClassifier(k),
    }


# Each classifier, the large number of objects, and its peers.
RULES = [
    (ldc, 100_000, {f"LDA, {s}": lambda s=s: LinearDiscriminantAnalysis(s) for s in ("lsqr", "eigen")}),
    (qdc, 100_000, {"QDA": QuadraticDiscriminantAnalysis}),
    (udc, 100_000, {"GaussianNB": GaussianNB}),
    (nmc, 100_000, {"NearestCentroid": NearestCentroid}),
    (fisherc, 100_000, {"RidgeClassifier": lambda: RidgeClassifier(1e-9)}),
    (loglc, 100_000, {s: lambda s=s: LogisticRegression(C=1e9, solver=s) for s in ("lbfgs", "newton-cholesky")}),
    (naivebc, 100_000, {"KBinsDiscretizer, CategoricalNB": histograms}),
    (pcldc(3), 100_000, {"PCA, LDA": lambda: make_pipeline(PCA(3), LinearDiscriminantAnalysis("lsqr"))}),
    (knnc(1), 10_000, neighbours(1)),
    (knnc(9), 10_000, neighbours(9)),
    (parzenc(1.0), 3_000, {"KernelDensity": lambda: ByDensity(KernelDensity)}),
]
# These depend on a random start, or stop otherwise, so their errors are compared and not their labels.
KINDRED_RULES = [
    (mogc(2, rng=0), 10_000, {"GaussianMixture": lambda: ByDensity(lambda: mixture(2))}),
    (
        perlc(100, rng=0),
        20_000,
        {"Perceptron": lambda: make_pipeline(StandardScaler(), Perceptron(max_iter=100, tol=None))},
    ),
]


def halves(rng, objects, features):
    X, y = classes(rng, 2 * objects, features)
    return X[:objects], y[:objects], X[objects:], y[objects:]


def no_more_errors(truth, margin):
    return lambda ours, theirs: np.mean(ours != truth) <= np.mean(theirs != truth) + margin


def small_case(rng, rule, peers, exact):
    X, y, Z, truth = halves(rng, 100, 5)
    T, S = prdataset(X, y), prdataset(Z)
    theirs = {name: lambda peer=peer: peer().fit(X, y).predict(Z) for name, peer in peers.items()}
    agree = same_labels(0.95) if exact else no_more_errors(truth, 0.1)
    return Case(f"{rule.name}: train and test, 100 × 5", lambda: S * (T * rule) * labeld, theirs, agree, 2)


def large_cases(rng, rule, objects, peers, exact):
    X, y, Z, truth = halves(rng, objects, 30)
    T, S, size = prdataset(X, y), prdataset(Z), f"{objects:,} × 30"
    agree, fitted = same_labels() if exact else no_more_errors(truth, 0.02), {}

    def model(name):
        if name not in fitted:
            fitted[name] = peers[name]().fit(X, y) if name in peers else T * rule
        return fitted[name]

    yield Case(
        f"{rule.name}: train, {size}",
        lambda: T * rule,
        {name: lambda peer=peer: peer().fit(X, y) for name, peer in peers.items()},
        lambda w, theirs: agree(S * w * labeld, theirs.predict(Z)),
    )
    theirs = {name: lambda name=name: model(name).predict(Z) for name in peers}
    yield Case(f"{rule.name}: apply, {size}", lambda: S * model("prpy") * labeld, theirs, agree)


def neighbour_cases(rng):
    X, y, Z, _ = halves(rng, 50_000, 3)
    T, S = prdataset(X, y), prdataset(Z)
    theirs = {name: lambda peer=peer: peer().fit(X, y).predict(Z) for name, peer in neighbours(5).items()}
    yield Case("knnc(5): train and test, 50,000 × 3", lambda: S * (T * knnc(5)) * labeld, theirs, same_labels())

    for objects in (100, 3000):
        D = np.sqrt(distm(prdataset(*classes(rng, 2 * objects, 10)))).stored()
        T, S = (part.stored() for part in gendat(D, 0.5, rng=0))
        yield Case(
            f"knndc(5): train and test, {objects:,} objects",
            lambda T=T, S=S: S * (T * knndc(5)) * labeld,
            {
                "KNeighborsClassifier": lambda T=T, S=S: (
                    KNeighborsClassifier(5, metric="precomputed").fit(+T, T.labels).predict(+S)
                )
            },
            same_labels(),
            2 if objects == 100 else 1,
        )


def searches(rng):
    X, y = classes(rng, 500, 64)
    A, lda = prdataset(X, y), LinearDiscriminantAnalysis("lsqr")
    yield Case(
        "prcrossval: leave-one-out ldc, 500 × 64",
        lambda: float(prcrossval(A, ldc)),
        {
            f"cross_val_score, n_jobs={n}": lambda n=n: (
                1 - cross_val_score(lda, X, y, cv=LeaveOneOut(), n_jobs=n).mean()
            )
            for n in (1, 2)
        },
        lambda ours, theirs: abs(ours - theirs) < 0.01,
        5,
    )
    widths = GridSearchCV(KernelDensity(), {"bandwidth": np.geomspace(0.2, 2, 10)}, refit=False)
    yield Case(
        "parzenml, 500 × 4",
        lambda: A[:, :4] * parzenml,
        {"GridSearchCV, 10 widths": lambda: widths.fit(X[:, :4]).best_params_["bandwidth"]},
        close(0.25),
    )


def density_cases(rng, objects, features):
    X, size = classes(rng, objects, features, 3, distance=8)[0], f"{objects:,} × {features}"
    A, few = prdataset(X), X[:2000]
    B = prdataset(few)
    # A bad start sends the peers, slowly, to another optimum, so they get the best of five for free.
    start = min(range(5), key=lambda seed: KMeans(3, random_state=seed).fit(X).inertia_)

    def alike(ours, theirs):
        return abs(np.mean(ours - theirs)) < 0.05

    scipy_normal = {"multivariate_normal": lambda: multivariate_normal(X.mean(axis=0), np.cov(X.T)).logpdf(X)}
    yield Case(f"gaussm: train and apply, {size}", lambda: (A * (A * gaussm)).logs[:, 0], scipy_normal, close())
    yield Case(
        f"gaussm(3): train and apply, {size}",
        lambda: (A * (A * gaussm(3, rng=0))).logs[:, 0],
        {"GaussianMixture": lambda: mixture(3).set_params(random_state=start).fit(X).score_samples(X)},
        alike,
    )
    yield Case(
        f"parzenm(1): train and apply, {len(few):,} × {features}",
        lambda: (B * (B * parzenm(1))).logs[:, 0],
        {"KernelDensity": lambda: KernelDensity().fit(few).score_samples(few)},
        alike,
    )
    yield Case(
        f"emclust(qdc, 3, 'soft'), {size}",
        lambda: +emclust(A, qdc, 3, "soft", rng=0),
        {"GaussianMixture": lambda: mixture(3).set_params(random_state=start).fit_predict(X)},
        lambda ours, theirs: adjusted_rand_score(ours, theirs) > 0.9,
    )
    yield Case(
        f"emclust(nmc, 3), {size}",
        lambda: +emclust(A, nmc, 3, rng=0),
        {"KMeans": lambda: KMeans(3, tol=0, random_state=start).fit(X).labels_},
        lambda ours, theirs: adjusted_rand_score(ours, theirs) > 0.9,
    )


def cases(rng):
    for rules, exact in ((RULES, True), (KINDRED_RULES, False)):
        for rule, objects, peers in rules:
            yield small_case(rng, rule, peers, exact)
            yield from large_cases(rng, rule, objects, peers, exact)
    yield from neighbour_cases(rng)
    yield from searches(rng)
    yield from density_cases(rng, 100, 5)
    yield from density_cases(rng, 30_000, 20)
