"""Decision trees and forests."""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from prpy.classifiers import tree_nodes
from prpy.classifiers.tree_nodes import Grower, Tree, leaves_reached, stored
from prpy.classifiers.tuning import error_weights, tuning_set
from prpy.core.arguments import whole_number
from prpy.core.arrays import Floats, row_blocks
from prpy.core.dataset import Dataset
from prpy.core.definition import State
from prpy.core.functions import is_data, trainable
from prpy.core.mapping import Trained
from prpy.core.randomness import Seed, draw_seeds, generator
from prpy.core.threads import in_threads
from prpy.data.splitting import bootstrap

__all__ = ["dtc", "randomforestc", "stumpc", "treec"]

_TREEC_CRITERIA = {"infcrit": tree_nodes.INFORMATION, "maxcrit": tree_nodes.PURITY, "fishcrit": tree_nodes.FISHER}
_DTC_CRITERIA = {"igr": tree_nodes.GAIN_RATIO, "gini": tree_nodes.GINI, "miscls": tree_nodes.MISCLASSIFICATION}
_LEAST_GAIN = {"igr": 0, "gini": 0.1, "miscls": -np.inf}


def _leaf_scores(w: Trained, A: Dataset) -> Floats:
    leaves = leaves_reached(A.data, w.roots, w.feature, w.threshold, w.child)[0]
    return np.asarray(w.log_posteriors.take(leaves, axis=0))


def _state(tree: Tree) -> State:
    return stored([tree]) | {"log_posteriors": np.log(tree.posteriors), "leaves": (len(tree.feature) + 1) // 2}


def _criterion(crit: Any, criteria: dict[str, int], user: str) -> int:
    if crit not in list(criteria):
        raise ValueError(f"{user} has no criterion {crit!r}; choose one of {list(criteria)}.")
    return criteria[crit]


def _pruning_set(T: Any, A: Dataset, wanted: bool, user: str, option: str) -> Any:
    if wanted != (T is not None):
        fault = "needs a set T to prune by; split one off with gendat" if wanted else "is the only use of T; add it"
        raise ValueError(f"{user} with prune={option} {fault}.")
    return tuning_set(T, A, user) if wanted else None


@trainable(_leaf_scores, gives="scores", concurrent=True, ranges={"crit": (1, 3), "prune": (-1, 10)})
def treec(A: Dataset, crit: str | int = "maxcrit", prune: float = 0, T: Any = None) -> State:
    """A binary decision tree. Priors are ignored, and a leaf's posteriors are (count + 1) / (size + classes).

    `crit` is 'infcrit' (1), the information gain; 'maxcrit' (2), the most even cut that leaves a whole class on one
    side; or 'fishcrit' (3), midway between the means on the feature with the best Fisher ratio. With `prune` above 0, a
    node splits only while chi-square exceeds it: 3 is mild and 10 heavy. -1 is Quinlan's pessimistic pruning, and -2
    prunes by the errors on the set `T`.

    >>> A = gendatb(rng=0)
    >>> float(A * treec(A) * testc), treec(A, "maxcrit", 10).leaves < treec(A).leaves
    (0.0, True)
    """
    if isinstance(prune, str) or not (prune >= 0 or prune in (-1, -2)):
        raise ValueError(f"treec has no prune={prune!r}; give 0 for none, more for early pruning, -1 or -2.")
    pruning_set = _pruning_set(T, A, prune == -2, "treec", "-2")
    name = list(_TREEC_CRITERIA)[int(crit) - 1] if crit in (1, 2, 3) else crit
    tree = Grower(A, _criterion(name, _TREEC_CRITERIA, "treec")).grow(least_chi_square=prune)
    if prune == -1:
        tree = tree.pruned_pessimistically(tree.errors)
    return _state(tree.pruned_by(tree.errors_on(*pruning_set)) if pruning_set else tree)


def _depth_alone(*args: Any) -> tuple[Any, ...]:
    """`stumpc(3)` and `stumpc(A, 3)`."""
    is_depth = args and isinstance(args[-1], int) and all(is_data(x) or x in (None, []) for x in args[:-1])
    return (args[0] if len(args) == 2 else None, None, args[-1]) if is_depth and len(args) < 3 else args


@trainable(_leaf_scores, gives="scores", concurrent=True, older_form=_depth_alone)
def stumpc(A: Dataset, crit: str = "maxcrit", n: int = 1) -> State:
    """A decision stump: the first `n` levels of `treec(crit)`.

    >>> w = prdataset([[5, 0], [4, 1], [5, 3], [4, 4]], [1, 1, 2, 2]) * stumpc
    >>> w.columns, float(w.threshold[0])
    (array([1]), 2.0)
    """
    return _state(Grower(A, _criterion(crit, _TREEC_CRITERIA, "stumpc")).grow(depth=whole_number(n, 1, "n", "stumpc")))


@trainable(_leaf_scores, gives="scores", concurrent=True)
def dtc(
    A: Dataset,
    crit: str = "igr",
    chisqstopval: float = 0,
    prune: str = "",
    T: Any = None,
    nfeat: int | None = None,
    *,
    rng: Seed = None,
) -> State:
    """A decision tree after C4.5, on objects that are weighted by the priors.

    `crit` is 'igr' (gain ratio), 'gini' or 'miscls' (errors). A node splits only if chi-square finds a difference at
    the confidence `chisqstopval`, and tries `nfeat` random features, or all. `prune` is 'prunep' for pessimistic
    pruning, or 'prunet' to prune by the errors on the set `T`.

    >>> T, S = gendat(gendatb([200, 200], rng=0), 0.5, rng=0)
    >>> float(S * (T * dtc("gini")) * testc) < 0.1
    True
    """
    if prune not in ("", "prunep", "prunet"):
        raise ValueError(f"dtc has no prune={prune!r}; give 'prunep' or 'prunet', or leave it out.")
    if not 0 <= chisqstopval <= 1:
        raise ValueError(f"dtc needs a confidence from 0 to 1 for chisqstopval, such as 0.95, not {chisqstopval}.")
    pruning_set = _pruning_set(T, A, prune == "prunet", "dtc", "'prunet'")
    tree = Grower(A, _criterion(crit, _DTC_CRITERIA, "dtc")).grow(
        len(A) * error_weights(A),
        least_gain=_LEAST_GAIN[crit],
        least_chi_square=chisqstopval and scipy.special.chdtri(len(A.lablist) - 1, 1 - chisqstopval),
        features=None if nfeat is None else whole_number(nfeat, 1, "nfeat", "dtc"),
        seed=0 if nfeat is None else draw_seeds(rng, 1)[0],
    )
    tree = tree.pruned_by(_smoothed_errors(tree))
    if prune == "prunep":
        tree = tree.pruned_pessimistically(_smoothed_errors(tree))
    return _state(tree.pruned_by(tree.errors_on(*pruning_set)) if pruning_set else tree)


def _smoothed_errors(tree: Tree) -> Floats:
    return np.asarray(tree.counts.sum(axis=1) * (1 - tree.posteriors.max(axis=1)))


def _vote_shares(w: Trained, A: Dataset) -> Floats:
    classes = len(w.lablist)

    def count(rows: slice) -> Floats:
        votes = w.vote.take(leaves_reached(A.data[rows], w.roots, w.feature, w.threshold, w.child))
        votes += classes * np.arange(votes.shape[1])
        return np.bincount(votes.ravel(), minlength=classes * votes.shape[1]).reshape(-1, classes) / len(votes)

    shares: Floats = np.concatenate(in_threads(count, row_blocks(len(A), len(w.roots), 1 << 18)))
    with np.errstate(divide="ignore"):
        return np.log(shares, out=shares)


@trainable(_vote_shares, gives="scores")
def randomforestc(A: Dataset, L: int = 200, n: int = 1, *, rng: Seed = None) -> State:
    """Breiman's random forest: the shares of the votes of `L` full Gini trees, each on a bootstrap sample.

    Each node tries `n` random features, or all for 0. Priors are ignored.

    >>> T, S = gendat(gendatb([200, 200], rng=0), 0.5, rng=0)
    >>> float(S * (T * randomforestc(50, rng=0)) * testc) < 0.1
    True
    """
    seeds = draw_seeds(rng, whole_number(L, 1, "L", "randomforestc"))
    grower, features = Grower(A, tree_nodes.GINI), whole_number(n, 0, "n", "randomforestc")

    def grow(seed: int) -> Tree:
        copies = np.bincount(bootstrap(A, generator(seed)), minlength=len(A))
        return grower.grow(copies.astype(float), features=features, seed=seed)

    trees = in_threads(grow, seeds, "randomforestc")
    return stored(trees) | {"vote": np.concatenate([tree.counts.argmax(axis=1) for tree in trees])}
