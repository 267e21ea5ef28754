"""The inner products that dissimilarities imply, B = -½ J D² J, and the eigenvectors of B that an embedding keeps."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from prpy.core.arrays import Floats
from prpy.core.memory import require_memory
from prpy.core.threads import interruptible

_AMOUNT = r"(\d*\.?\d*)"
_FEWER = "Train on fewer; the mapping places the others."
_SOLVED_AT_ONCE = 500


def inner_products(distances: Floats, origin: int | None = None) -> tuple[Floats, Floats]:
    """B about the mean or about one object, and the squared dissimilarities of that origin, up to a constant."""
    require_memory(distances.nbytes, f"Embedding {len(distances)} objects", _FEWER)
    products = np.square(distances, order="C")
    to_origin = products.mean(axis=0) if origin is None else products[origin].copy()
    products -= to_origin
    products -= (to_origin - (to_origin.mean() if origin is None else to_origin[origin]))[:, None]
    products *= -0.5
    return products, to_origin


def eigenvalues(products: Floats) -> Floats:
    """Largest first, with those within rounding of zero at zero."""
    return _rounded(_solved(np.linalg.eigvalsh, products)[::-1], len(products))


def directions(products: Floats, alf: Any) -> tuple[Floats, Floats, Floats]:
    """All eigenvalues; those that `alf` keeps, the largest and then the most negative; and their vectors."""
    values, vectors = _solved(np.linalg.eigh, products)
    values, count = _rounded(values[::-1], len(products)), len(products)
    positive, negative = _chosen_signature(values, alf)
    kept = np.concatenate([np.arange(positive), count - 1 - np.arange(negative)])
    return values, values[kept], _upright(vectors.take(count - 1 - kept, axis=1))


def _solved(solve: Callable[[Floats], Any], products: Floats) -> Any:
    """NumPy's solvers release the GIL, unlike SciPy's, so that Ctrl-C can get through."""
    require_memory(4 * products.nbytes, f"Embedding {len(products)} objects", _FEWER)
    return interruptible(lambda: solve(products)) if len(products) > _SOLVED_AT_ONCE else solve(products)


def _rounded(values: Floats, count: int) -> Floats:
    return np.where(np.abs(values) > 8 * np.finfo(float).eps * count * np.abs(values).max(), values, 0)


def _upright(vectors: Floats) -> Floats:
    sizes = np.abs(vectors)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return np.asarray(vectors * np.sign(vectors[largest, np.arange(vectors.shape[1])]))


def leading_directions(products: Floats, n: int) -> tuple[Floats, Floats]:
    """Up to n positive eigenvalues of B, largest first, and their vectors. A few of many come by Lanczos' method."""
    count = len(products)
    if count > 60 * (n + 1) and products.trace() > 0:
        # Converging one more than is needed leaves time for the twin of a repeated eigenvalue to show.
        start = np.random.default_rng(0).normal(size=count)
        # By SciPy's BLAS, as ARPACK uses that, and its threads would wait for NumPy's. It reads one triangle.
        times = partial(scipy.linalg.blas.dsymv, 1.0, products.T)
        operator = scipy.sparse.linalg.LinearOperator(products.shape, times, dtype=float)
        values, vectors = scipy.sparse.linalg.eigsh(operator, n + 1, which="LA", v0=start, tol=0)
        kept = np.flatnonzero(_rounded(values, count) > 0)[::-1][:n]
        return values[kept], _upright(vectors[:, kept])
    return directions(products, [n, 0])[1:]


def _chosen_signature(values: Floats, alf: Any) -> tuple[int, int]:
    """How many positive and negative directions `pe_em` keeps. Where there are fewer than asked, it keeps all."""
    positive, negative = values[values > 0], -values[values < 0][::-1]
    amounts = _amounts(alf)
    if len(amounts) == 2:
        return _enough(positive, amounts[0]), _enough(negative, amounts[1])
    sizes = np.concatenate([positive, negative])
    order = np.argsort(-sizes, kind="stable")
    kept = order[: _enough(sizes[order], amounts[0])]
    return int((kept < len(positive)).sum()), int((kept >= len(positive)).sum())


def _amounts(alf: Any) -> Floats:
    amounts = alf
    if isinstance(alf, str):
        named = {sign: float(amount or "inf") for amount, sign in re.findall(_AMOUNT + "([pn])", alf.lower())}
        amounts = [named.get(sign, 0) for sign in "pn"] if re.fullmatch(f"({_AMOUNT}[pn]){{1,2}}", alf.lower()) else []
    amounts = np.array(amounts, dtype=float).ravel()
    whole = (amounts >= 0) & ((amounts < 1) | (amounts == amounts.round()))
    if len(amounts) not in (1, 2) or not whole.all() or not amounts.any():
        raise ValueError(
            f"pe_em cannot keep alf={alf!r}. Give a number of dimensions or a share of the variance, a pair of those "
            "for the positive and the negative space, or text such as 'p', '0.9p' or '7p2n'."
        )
    return np.asarray(amounts)


def _enough(sizes: Floats, amount: float) -> int:
    if amount >= 1 or not amount or not len(sizes):
        return int(min(amount, len(sizes)))
    return min(len(sizes), int(np.searchsorted(sizes.cumsum(), amount * sizes.sum())) + 1)
