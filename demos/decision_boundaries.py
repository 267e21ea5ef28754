"""What six classifiers make of two bananas, and what one makes of eight classes."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

randreset(0)
T, S = gendatb([50, 50]), gendatb([1000, 1000])
figure, axes = plt.subplots(2, 2, figsize=(10, 8.5), layout="constrained")

for ax, classifiers in zip(axes[0], [[nmc, ldc, qdc], [knnc(1), parzenc, treec]], strict=True):
    trained = T * classifiers
    for w in trained:
        print(f"{w.name:8} error {S * w * testc:.3f}")
    scatterd(T, ax=ax)
    plotc(trained, ax=ax)

scatterd(setname(T, "Parzen density, and the boundary of parzendc"), ax=axes[1, 0])
plotm(T * parzenm, 2, 5, ax=axes[1, 0])
plotc(T * parzendc, "r", 2, ax=axes[1, 0])

M = setname(gendatm(), "Eight classes, and the regions of qdc")
scatterd(M, ax=axes[1, 1])
plotc(M * qdc, "col", 1, ax=axes[1, 1])

Path("figures").mkdir(exist_ok=True)
figure.savefig("figures/decision_boundaries.png", dpi=150)
print("The figure is in figures/decision_boundaries.png")
