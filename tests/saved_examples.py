"""What the kept files hold. `python tests/saved_examples.py` writes the one of the current format version.

A released file is never written again: that it still opens, and gives the same outputs, is the test.
"""

import warnings
from pathlib import Path

import numpy as np
from support import asymmetric, words
from test_contract import FUNCTIONS, default, numbers, points, sets

from prpy import *
from prpy.io.archive import VERSION

FOLDER = Path(__file__).parent / "files"


def letters_missing(x, y):
    return len(set(x) - set(y))


def datasets():
    """One of each kind, the same on every machine."""
    X = np.arange(24.0).reshape(4, 6) ** 2 / 8
    A = prdataset(
        X, ["é", "=b", None, "é"], prior=[0.25, 0.75], featlab=list("uvwxyz"), groups=[1, 1, 2, 3], name="Toy"
    )
    D = disdataset(X[:, :4], [1, 2, 1, 2])
    return {
        "features": A,
        "missing values": prdataset([[1, np.nan], [np.inf, 2], [0, 3]], [0.5, 1.5, 0.5]),
        "images": prdataset(X.reshape(4, 2, 3)),
        "strings": prdataset(["cat", "", "dög"], [1, 1, 2]),
        "point sets": prdataset([X[:2], X[:3]], ["a", "b"]),
        "joined": horzcat(A, A[:, :2]),
        "copies": A[[0, 0, 3]],
        "square": D,
        "symmetric": symavg(D),
        "slice": D[[3, 2], [1, 0]],
        "both directions": eads(D[2:, :2]),
        "one direction": disdataset(X[:, :3], [1, 2, 1, 2], prototypes=[1, 1, 2]),
        "targets": gendatr(X, X[:, 1]),
    }


def trained(mapping, T, S):
    """A mapping that is ready for S, with S."""
    randreset(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PrpyWarning)
        return (T * mapping, S) if isinstance(mapping, Untrained) else (mapping, T)


def output(w, S):
    randreset(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PrpyWarning)
        return numbers(S * w)


def public_mapping(function):
    return trained(default(function), *sets(function, *points()))


def pipelines():
    A, D, W = (gendat(B, 0.7, rng=0) for B in (gendatb(15, rng=0), asymmetric(), prdataset(*words(20))))
    return {
        "sequence": trained(scalem("variance") * pcam(2) * qdc * classc, *A),
        "stacked": trained(stacked([ldc, knnc(3)]) * ldc(0.1), *A),
        "first outputs": (trained(selection(5), *D)[0][:, :2] * eads, D[1]),
        "asymmetric": trained(selection(4) * eads * bayesl, *D),
        "own measure": trained(proxm(letters_missing) * selection(3) * eads * bayesl, *W),
    }


def contents():
    # Trained mappings are those whose stored state could go stale.
    public = {f.name: public_mapping(f) for f in FUNCTIONS if isinstance(default(f), Untrained)}
    mappings = {name: (w, S[:4], output(w, S[:4])) for name, (w, S) in (pipelines() | public).items()}
    return {"datasets": datasets(), "mappings": mappings}


if __name__ == "__main__":
    prsave(FOLDER / f"version_{VERSION}.prpy", contents())
