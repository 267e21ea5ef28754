"""Combiners and ensembles, beside scikit-learn's."""

from functools import partial

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.tree import DecisionTreeClassifier

from benchmarks.bench_classifiers import large_cases, small_case
from benchmarks.bench_svm_trees_networks import many_classes
from prpy import *

NORMAL = stacked([ldc * classc, qdc * classc, udc * classc])


def normal():
    return [("l", LinearDiscriminantAnalysis("lsqr")), ("q", QuadraticDiscriminantAnalysis()), ("u", GaussianNB())]


class TrainedCombiner:
    """On the members' outputs for their own training set, as prpy does it, and so without inner folds."""

    def fit(self, X, y):
        members = [(name, model.fit(X, y)) for name, model in normal()]
        return StackingClassifier(members, LogisticRegression(C=1e9), cv="prefit").fit(X, y)


def bagged(model, count):
    return {f"BaggingClassifier, {jobs} job": partial(BaggingClassifier, model, count, n_jobs=jobs) for jobs in (1, 2)}


BOOSTED = {"AdaBoostClassifier": partial(AdaBoostClassifier, n_estimators=50)}
# Each classifier, the large number of objects, its peers, and whether they should give the same labels.
RULES = [
    (
        setname(NORMAL * meanc, "meanc of three"),
        100_000,
        {"VotingClassifier": lambda: VotingClassifier(normal(), voting="soft")},
        True,
    ),
    (
        setname(NORMAL * votec, "votec of three"),
        100_000,
        {"VotingClassifier": lambda: VotingClassifier(normal())},
        True,
    ),
    (setname(NORMAL * loglc, "loglc on three"), 100_000, {"StackingClassifier": TrainedCombiner}, False),
    (baggingc(nmc, 50, votec, rng=0), 20_000, bagged(NearestCentroid(), 50), False),
    (
        baggingc(treec("infcrit"), 20, votec, rng=0),
        5000,
        bagged(DecisionTreeClassifier(criterion="entropy"), 20),
        False,
    ),
    (adaboostc(stumpc("infcrit"), 50, rng=0), 10_000, BOOSTED, False),
]


def cases(rng):
    for rule, objects, peers, exact in RULES:
        yield small_case(rng, rule, peers, exact)
        yield from large_cases(rng, rule, objects, peers, exact)
    against_rest = {"OneVsRestClassifier": lambda: OneVsRestClassifier(LinearDiscriminantAnalysis("lsqr"))}
    for size in [(100, 5, 3), (50_000, 30, 10)]:
        yield many_classes(rng, mclassc(ldc), against_rest, *size)
