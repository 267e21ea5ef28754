"""Reading and writing files, and the adapters to scikit-learn."""

import tempfile
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import scipy.io
import scipy.io.arff
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.harness import Case, classes, close, same_labels
from prpy import *


def same(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-12, equal_nan=True)


def cases(rng):
    with tempfile.TemporaryDirectory() as folder:
        for objects, features in [(150, 4), (40_000, 30)]:
            yield from _tables(Path(folder), *classes(rng, objects, features, 3), rng)
            yield from _binary(Path(folder), *classes(rng, objects, features, 3))
        yield next(_tables(Path(folder), *classes(rng, 100, 5000, 3), rng))
        yield _matrix(Path(folder) / "matrix.csv", rng.random((1000, 1000)).round(5))
    yield from _adapters(*classes(rng, 5000, 30, 3))


def _tables(folder, X, labels, rng):
    size, path, X = f"{len(X):,} × {X.shape[1]:,}", folder / "table.csv", X.round(5)
    names = np.array(["north", "south", "east"])[labels - 1]

    def with_pandas(**options):
        frame = pd.read_csv(path, **options)
        pd.factorize(frame.pop("kind"))
        return frame.to_numpy()

    def with_numpy():
        return np.loadtxt(path, delimiter=",", skiprows=1, converters={X.shape[1]: len})[:, :-1]

    def write(values, **options):
        pd.DataFrame(values).add_prefix("x").assign(kind=names).to_csv(path, index=False, **options)

    write(X)
    yield Case(f"read CSV, {size}", lambda: prload(path), {"pandas": with_pandas, "NumPy": with_numpy}, same)
    write(X, sep=";", decimal=",")
    peer = {"pandas": lambda: with_pandas(sep=";", decimal=",")}
    yield Case(f"read CSV with decimal commas, {size}", lambda: prload(path), peer, same)
    write(np.where(rng.random(X.shape) < 0.02, np.nan, X))
    yield Case(f"read CSV with missing values, {size}", lambda: prload(path), {"pandas": with_pandas}, same)

    attributes = "".join(f"@attribute x{j} real\n" for j in range(X.shape[1]))
    write(X, header=False)
    path.write_text(f"@relation r\n{attributes}@attribute kind {{north,south,east}}\n@data\n{path.read_text()}")
    peer = {"SciPy": lambda: scipy.io.arff.loadarff(path)[0]}
    yield Case(f"read ARFF, {size}", lambda: prload(path), peer, lambda A, rows: same(A.data[:, 0], rows["x0"]))

    A, theirs = prdataset(X, names), folder / "theirs.csv"
    frame = A.to_frame()
    yield Case(
        f"write CSV, {size}",
        lambda: prsave(path, A),
        {"pandas": lambda: frame.to_csv(theirs)},
        lambda *_: same(pd.read_csv(path, index_col=0), pd.read_csv(theirs, index_col=0)),
    )


def _matrix(path, M):
    names = [f"object {i}" for i in range(len(M))]
    pd.DataFrame(M, names, names).to_csv(path)
    peer = {"pandas": lambda: pd.read_csv(path, index_col=0)[names].to_numpy()}
    return Case(f"read a named matrix, {len(M):,}²", lambda: prload(path, kind="dissimilarity"), peer, same)


def _binary(folder, X, labels):
    """The peers give bare arrays, so both sides make a dataset of them."""
    size, A = f"{len(X):,} × {X.shape[1]}", prdataset(X, labels)
    mat, npz, own, pickled = (folder / f"data.{suffix}" for suffix in ["mat", "npz", "prpy", "pkl"])
    scipy.io.savemat(mat, {"X": X, "y": labels}, do_compression=True)
    np.savez(npz, X=X, y=labels)
    for path, peer, load in [(mat, "SciPy", scipy.io.loadmat), (npz, "NumPy", np.load)]:
        peers = {peer: lambda: _dataset(load(path))}  # noqa: B023  (each case is run before the next is made)
        yield Case(f"read {path.suffix}, {size}", lambda: prload(path, labels="y"), peers, same, 0.9)  # noqa: B023

    def through_own():
        prsave(own, A)
        return prload(own)

    def through_joblib():
        joblib.dump(A, pickled)
        return joblib.load(pickled)

    yield Case(f"prsave and prload, {size}", through_own, {"joblib": through_joblib}, same)


def _dataset(variables):
    return prdataset(variables["X"], variables["y"])


def _adapters(X, labels):
    A, logistic = prdataset(X, labels), as_mapping(LogisticRegression())
    yield Case(
        "as_estimator(ldc) in cross_val_predict, 5,000 × 30",
        lambda: cross_val_predict(as_estimator(ldc), X, labels),
        {"scikit-learn": lambda: cross_val_predict(LinearDiscriminantAnalysis("lsqr"), X, labels)},
        same_labels(),
    )
    yield Case(
        "as_mapping(LogisticRegression()), 5,000 × 30",
        lambda: +(A * (A * logistic)),
        {"scikit-learn": lambda: LogisticRegression().fit(X, labels).predict_proba(X)},
        close(),
        0.9,
    )
