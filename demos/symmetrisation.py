"""Which way of treating asymmetry suits which cause? The same digits, as sets of points, under three measures."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from prpy import *

POINTS, REPEATS = 50, 10
SPACES = {"ds": "one direction", "symavg": "average", "symmin": "minimum", "symmax": "maximum", "eads": "both (eads)"}


def greedy_matching(sets):
    """Each point in turn takes the nearest free point of the other set: an upper bound on the best matching."""
    count, points = len(sets), sets @ [1, 1j]
    total = np.zeros((count, count))
    for i, own in enumerate(points):
        taken = np.zeros(points.shape, bool)
        for point in own:
            distances = np.where(taken, np.inf, np.abs(points - point))
            taken[np.arange(count), distances.argmin(axis=1)] = True
            total[i] += distances.min(axis=1)
    return total


rng = np.random.default_rng(0)
digits = gendat(prdatasets("mfeat_pix"), 400, rng)[0]
inks = [np.argwhere(image > 2) for image in digits.objects]
sets = np.array([rng.permutation(ink[np.arange(POINTS) * len(ink) // POINTS]) for ink in inks])
A = prdataset(sets, digits.labels)
problems = {
    "Noise": +(A * proxm(A, "modified_hausdorff")) * rng.lognormal(0, 0.15, (len(A), len(A))),
    "Suboptimal matching": greedy_matching(sets),
    "Design": +(A * proxm(A, "directed_modified_hausdorff")),
}

figure, axes = plt.subplots(1, 3, figsize=(11, 3.8), sharey=True, layout="constrained")
print(f"Error over all sizes and both selectors ± its standard error over {REPEATS} splits")
print(f"{'':20}{'coefficient':>12}" + "".join(f"{name:>15}" for name in SPACES.values()))
for (cause, M), ax in zip(problems.items(), axes, strict=True):
    study = asymmetry_study(disdataset(M, A.labels), (10, 20, 40), repeats=REPEATS, symmetrise=("min", "max"), rng=0)
    print(f"{cause:20}{study.coefficient:12.3f}", end="")
    for space, name in SPACES.items():
        errors = (study.errors[space, "forward"] + study.errors[space, "random"]) / 2
        print(f"{errors.mean():9.3f}±{errors.mean(axis=1).std(ddof=1) / REPEATS**0.5:.3f}", end="")
        ax.plot(study.sizes, errors.mean(axis=0), "o-", markersize=4, label=name)
    print()
    ax.set(title=cause, xlabel="Number of prototypes", xticks=study.sizes)
axes[0].set_ylabel("Error")
axes[-1].legend(frameon=False)
Path("figures").mkdir(exist_ok=True)
figure.savefig("figures/symmetrisation.png", dpi=150)
print("The curves are in figures/symmetrisation.png")
