"""Simple classifiers win on few objects, and flexible ones on many. The figures go to figures/."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *


def main(repeats=10):
    figure, axes = plt.subplots(2, 3, figsize=(14, 8), layout="constrained")
    bananas = gendatb([500, 500], rng=0)
    curves = cleval(bananas, [nmc, qdc, parzenc], repeats=repeats, rng=0)
    print(curves, end="\n\n")
    plote(curves, "errorbar", ax=axes[0, 0])

    # A covariance matrix is at its worst when there are about as many objects as features.
    digits = prdatasets("mfeat_kar")
    peaking = cleval(digits, [ldc, bayesl(0.1), knnc(1)], repeats=repeats, rng=0)
    plote(peaking, "noapperror", ax=axes[0, 1])
    features = clevalf(digits, [ldc, qdc], [1, 2, 4, 8, 12, 16, 24, 32, 48, 64], 0.25, repeats, rng=0)
    plote(features, ax=axes[0, 2])

    T, S = gendat(prdatasets("diabetes"), 0.5, rng=0)
    trained = T * [ldc, qdc, naivebc]
    plote(prroc(S, trained), ax=axes[1, 0])
    plote(reject(S, trained), ax=axes[1, 1])
    T, S = gendat(digits, 0.25, rng=0)
    plote(confmat(S * ldc(T)), ax=axes[1, 2])

    Path("figures").mkdir(exist_ok=True)
    figure.savefig("figures/learning_curves.png", dpi=150)
    print("The curves are in figures/learning_curves.png")


if __name__ == "__main__":
    main()
