"""Novelty detection: boundaries around one banana, and how well one digit is told from nine that were never seen."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

randreset(0)
Path("figures").mkdir(exist_ok=True)

T, S = gendat(oc_set(gendatb([1150, 1150]), 1), [150, 150])
figure, axes = plt.subplots(2, 3, figsize=(11, 7), layout="constrained", sharex=True, sharey=True)
for u, ax in zip([gauss_dd, parzen_dd, knndd(0.1, 5), kmeans_dd, svdd, lpdd(0.1, 20)], axes.flat, strict=True):
    w = target_class(T) * u
    rejected, accepted = S * w * dd_error
    scatterd(T, ax=ax)
    plotc(w, "k", ax=ax)
    ax.set_title(f"{w.name}\n{rejected:.0%} of targets rejected, {accepted:.0%} of outliers accepted", fontsize=9)
    ax.label_outer()
figure.suptitle("Trained on 150 targets (orange) to reject 10%; errors on 2,000 new objects")
figure.savefig("figures/novelty_boundaries.png", dpi=150)

T, S = gendat(oc_set(prdatasets("mfeat_kar"), index=8), 0.5)
models = [gauss_dd, parzen_dd, nndd, kmeans_dd, svdd(0.1, 20), proxm("c") * dknndd, proxm * dlpdd]
trained = target_class(T) * models
print(f"{'The digit 8, fracrej 0.1':26}targets rejected  outliers accepted    AUC")
for w in trained:
    rejected, accepted = S * w * dd_error
    print(f"{w.name:26}{rejected:16.2f}{accepted:19.2f}{S * w * dd_auc:7.3f}")
figure, ax = plt.subplots(figsize=(6, 5), layout="constrained")
plotroc(trained, S, ax=ax).set_title("The digit 8 against the others")
figure.savefig("figures/novelty_roc.png", dpi=150)
