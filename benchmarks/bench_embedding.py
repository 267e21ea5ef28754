"""Embedding, repair and the LP classifier beside scikit-learn and SciPy."""

from functools import partial

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import linprog
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import KernelPCA
from sklearn.manifold import MDS, ClassicalMDS

from benchmarks.harness import Case, classes, close, same_labels
from prpy import disdataset, dlpc, labeld, makemetric, mds, mds_cs, pe_em


def same_axes(ours, theirs):
    return close(1e-5)(np.abs(ours), np.abs(theirs))


def stress(M, points):
    return ((squareform(M) - pdist(points)) ** 2).sum()


def all_directions(M):
    squares = M**2
    values, vectors = eigh(-(squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()) / 2, driver="evd")
    return (vectors * np.sqrt(np.abs(values)))[:, ::-1]


def embedding_cases(rng, count):
    X, _ = classes(rng, 2 * count, 10, 3, distance=6)
    M, new = cdist(X[:count], X[:count], "cityblock"), cdist(X[count:], X[:count], "cityblock")
    D, size = disdataset(M), f"{count:,} objects"
    S, kernel_pca = disdataset(new, prototypes=D), KernelPCA(2, kernel="precomputed")
    peers = {
        "ClassicalMDS": lambda: ClassicalMDS(2, metric="precomputed").fit_transform(M),
        "KernelPCA": lambda: kernel_pca.fit_transform(-(M**2) / 2),
    }
    yield Case(f"mds_cs, {size}", lambda: +(D * mds_cs), peers, same_axes)
    w, _ = D * mds_cs, peers["KernelPCA"]()
    peers = {"KernelPCA": lambda: kernel_pca.transform(-(new**2) / 2)}
    yield Case(f"mds_cs, placing {size}", lambda: +(S * w), peers, same_axes)
    peers = {"SciPy eigh": partial(all_directions, M)}
    yield Case(f"pe_em, {size}", lambda: +(D * pe_em), peers, lambda a, b: same_axes(a[:, :5], b[:, :5]), 0.9)
    peers = {"MDS": lambda: MDS(2, metric="precomputed", init="classical_mds", n_init=1).fit_transform(M)}
    yield Case(f"mds, {size}", lambda: +(D * mds), peers, lambda a, b: stress(M, a) <= 1.02 * stress(M, b))
    squares = disdataset(M**2)
    yield Case(f"makemetric, {size}", lambda: +(squares * makemetric), {"SciPy": lambda: floyd_warshall(M**2)}, close())


def dense_program(M, y):
    n, signed = len(M), y[:, None] * M
    rows, costs = -np.column_stack([signed, -signed, np.eye(n), y]), np.r_[np.ones(3 * n), 0]
    found = linprog(costs, rows, -np.ones(n), bounds=[(0, None)] * (3 * n) + [(None, None)]).x
    return np.where(M @ (found[:n] - found[n : 2 * n]) + found[-1] > 0, 1, 2)


def dlpc_case(rng, count, distance):
    X, labels = classes(rng, count, 10, distance=distance)
    M = cdist(X, X) / np.mean(cdist(X, X))
    D, peers = disdataset(M, labels), {"dense HiGHS": partial(dense_program, M, 3.0 - 2 * labels)}
    name = f"dlpc 'c-sparse', {count:,} objects"
    return Case(name, lambda: D * (D * dlpc(type="c-sparse")) * labeld, peers, same_labels())


def cases(rng):
    for count in (100, 1000):
        yield from embedding_cases(rng, count)
        yield dlpc_case(rng, count, 3)
