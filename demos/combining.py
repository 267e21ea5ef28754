"""Combining classifiers: on three descriptions of the same digits, and by boosting. Saves figures/combining.png."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

randreset(0)

# One linear classifier for each description, trained on 30 digits a class.
descriptions = {name: prdatasets(name) for name in ("mfeat_kar", "mfeat_zer", "mfeat_mor")}
training, test = gendat(list(descriptions.values()), [30] * 10)
members = training * parallel([ldc * classc] * 3)
errors = {name: S * ldc(T) * testc for name, T, S in zip(descriptions, training, test, strict=True)}
for combiner in (meanc, prodc, maxc, minc, medianc, votec, wvotec, nmc):
    errors[combiner.name] = test * traincc(horzcat(training), members, combiner) * testc
print(*(f"{name:10} {error:.3f}" for name, error in errors.items()), sep="\n")

# Boosting bends a boundary out of straight lines.
T, S = gendatb([100, 100]), gendatb([1000, 1000])
boosted = T * adaboostc(weakc, 200)
panels = {
    "The first five members": boosted.classifiers[:5],
    "20 members under fisherc": T * (stacked(boosted.classifiers[:20]) * fisherc),
    "200 members, weighted vote": boosted,
}
figure, axes = plt.subplots(1, 3, figsize=(12, 4), layout="constrained", sharey=True)
for ax, (title, w) in zip(axes, panels.items(), strict=True):
    scatterd(T, ax=ax)
    for line in w if isinstance(w, list) else [w]:
        plotc(line, "k", ax=ax)
    ax.set_title(title if isinstance(w, list) else f"{title}\ntest error {S * w * testc:.3f}")
Path("figures").mkdir(exist_ok=True)
figure.savefig("figures/combining.png", dpi=150)
