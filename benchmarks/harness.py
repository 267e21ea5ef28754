"""Timing prpy and its peers in turn, and checking that their answers agree."""

import gc
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

SECONDS_FOR_A_CASE = 1.0
LONGEST_TRACED = 1.5  # tracing slows Python code down severalfold


@dataclass
class Case:
    """One piece of work. Each family's module yields these from `cases(rng)`."""

    name: str
    ours: Callable
    peers: dict[str, Callable]
    agree: Callable
    """agree(our answer, the peer's answer)"""
    target: float = 1.0
    """How many times as fast as the fastest peer prpy should be."""


def close(tolerance=1e-6):
    return lambda ours, theirs: np.abs(np.subtract(ours, theirs)).max() <= tolerance * np.abs(theirs).max()


def same_labels(share=0.98):
    return lambda ours, theirs: np.mean(np.asarray(ours) == np.asarray(theirs)) >= share


def classes(rng, objects, features, count=2, distance=2.0):
    """Overlapping normal classes with correlated features, and their labels."""
    labels = rng.permutation(objects) % count + 1
    means = rng.normal(size=(count, features)) * distance / np.sqrt(2 * features)
    mixing = np.eye(features) + rng.normal(size=(features, features)) * 0.3 / np.sqrt(features)
    return (rng.normal(size=(objects, features)) + means[labels - 1]) @ mixing, labels


def timed(function):
    start = time.perf_counter()
    answer = function()
    return time.perf_counter() - start, answer


def best_time(function, seconds):
    """The fastest of as many runs as fit, after one that may import or compile, and the answer."""
    time.sleep(0.15)  # idle BLAS and OpenMP threads of the last contender spin for a while
    gc.collect()
    first, answer = timed(function)
    times = [timed(function)[0]]
    while sum(times) < seconds and len(times) < 200:
        times.append(timed(function)[0])
    return min(first, *times), answer


def peak_megabytes(function, seconds):
    """What Python, NumPy and numba allocate; memory that C libraries take for themselves is not seen."""
    if seconds > LONGEST_TRACED:
        return None
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(case):
    """A row of the table, and whether the case met its target."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        share = SECONDS_FOR_A_CASE / (1 + len(case.peers))
        ours, our_answer = best_time(case.ours, share)
        peers = {name: best_time(function, share) for name, function in case.peers.items()}
        peer = min(peers, key=lambda name: peers[name][0])
        theirs, their_answer = peers[peer]
        memory = [peak_megabytes(case.ours, ours), peak_megabytes(case.peers[peer], theirs)]
    agrees, ratio = bool(case.agree(our_answer, their_answer)), theirs / ours
    verdict = "**answers differ**" if not agrees else "" if ratio >= case.target else "**missed**"
    megabytes = " / ".join(
        "-" if value is None else f"{value:.0f}" if value >= 10 else f"{value:.1f}" for value in memory
    )
    cells = [
        case.name,
        _duration(ours),
        peer,
        _duration(theirs),
        f"{ratio:.2f}×",
        f"{case.target:g}× {verdict}".strip(),
    ]
    return "| " + " | ".join([*cells, megabytes]) + " |", not verdict


def _duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
