"""Time and memory at a usual size and at ten times that, each in a process of its own."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import classes, timed
from prpy import *


def mapped_pipeline(n, rng, folder):
    X, labels = classes(rng, n, 10, 5, distance=4)
    X, heights = X.astype(np.float32), rng.uniform(0, 1, n).astype(np.float32)
    path = folder / f"{n}.npy"
    matrix = np.lib.format.open_memmap(path, "w+", np.float32, (n, n))
    for start in range(0, n, 100):
        rows = slice(start, start + 100)
        matrix[rows] = np.linalg.norm(X[rows, None] - X, axis=2) + np.maximum(heights - heights[rows, None], 0)
    del matrix

    def work():
        T, S = gendat(disdataset(np.load(path, mmap_mode="r"), labels), n // 6, rng=0)
        return f"error {S * (T * (selection(10) * eads * bayesl)) * testc:.3f}"

    return work


def labelling(n, rng, folder):
    T, S = gendat(prdataset(*classes(rng, n + 1000, 10, 5, distance=4)), 1000, rng=0)
    w = T * (proxm("d") * selection(10) * eads * bayesl)
    return lambda: f"error {np.mean(S * w * labeld != S.labels):.3f}"


def train_and_test(classifier):
    def prepare(n, rng, folder):
        T, S = gendat(prdataset(*classes(rng, 2 * n, 10)), n, rng=0)
        return lambda: f"error {S * (T * classifier) * testc:.3f}"

    return prepare


def too_large(n, rng, folder):
    A = prdataset(*classes(rng, n, 10))

    def work():
        try:
            return f"{(+distm(A)).nbytes / 1e9:.1f} GB"
        except MemoryError:
            return "refused"

    return work


WORK = {
    "`selection(10) * eads * bayesl` on a memory-mapped float32 matrix; a sixth trains": (mapped_pipeline, 30_000),
    "a trained `proxm * selection(10) * eads * bayesl` labels new objects": (labelling, 1_000_000),
    "`knnc` optimises k and tests as many objects": (train_and_test(knnc), 50_000),
    "`parzenc` optimises h and tests as many objects": (train_and_test(parzenc), 50_000),
    "`+distm(A)`, the whole matrix": (too_large, 100_000),
}


def _run(name, n, seed, folder, pipe):
    prepare, rng = WORK[name][0], np.random.default_rng(seed)
    prepare(1200, rng, folder)()  # imports and compiles
    work = prepare(n, rng, folder)
    pipe.send(None)
    pipe.send(timed(work))


def measured(name, n, seed):
    """Seconds, the outcome, and the peak of the process's own memory: what is resident, less mapped files."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        child = context.Process(target=_run, args=(name, n, seed, Path(folder), theirs))
        child.start()
        theirs.close()
        ours.recv()
        process, peak = psutil.Process(child.pid), 0
        while not (peak and ours.poll()):
            memory = process.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0), 1)
            time.sleep(0.002)
        seconds, outcome = ours.recv()
        child.join()
    return seconds, outcome, peak


def report(only, seed):
    print("\n### Scale\n\n| work | objects | time | peak MB of the process | outcome |\n|" + "---|" * 5)
    for name, (_, large) in WORK.items():
        for n in (large // 10, large) if only in name else ():
            seconds, outcome, peak = measured(name, n, seed)
            print(f"| {name * (n < large)} | {n:,} | {seconds:.3g} s | {peak / 1e6:.0f} | {outcome} |", flush=True)
