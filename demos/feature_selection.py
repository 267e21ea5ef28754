"""Selection against extraction on digits, and why selection belongs inside the validation."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from prpy import *


def main(features=30):
    figure, (left, middle, right) = plt.subplots(1, 3, figsize=(14, 4.4), layout="constrained")
    T, S = gendat(prdatasets("mfeat_pix"), 0.25, rng=0)
    reducers = [featseli("maha-s", features), featself("maha-s", features), featself("NN", features), pcam(features)]
    reducers[2] = setname(reducers[2], f"featself('NN', {features})")
    trained = T * reducers
    curves = [clevalf(T * w, setname(ldc, w.name), None, None, 1, S * w) for w in trained]
    plote(curves, "noapperror", ax=left)
    left.set_title("Test error of ldc on digits")

    middle.imshow(T.data.mean(axis=0).reshape(T.featsize), cmap="Greys")
    for w, marker in zip(trained[:2], ["s", "o"], strict=True):
        rows, columns = np.unravel_index(+w, T.featsize)
        middle.scatter(columns, rows, 110 if marker == "s" else 35, marker=marker, label=w.name)
    middle.set(title="The chosen pixels, on the mean digit", xticks=[], yticks=[])
    middle.legend(loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False)

    # The labels have nothing to do with the features, so the true error is one half.
    noise = prdataset(np.random.default_rng(0).normal(size=(60, 1000)), np.arange(60) % 2)
    u = featself("maha-s", 5)
    before = prcrossval(noise * (noise * u), setname(ldc, "selected before\nthe validation"), 10, 5, rng=0)
    within = prcrossval(noise, setname(u * ldc, "selected in\neach fold"), 10, 5, rng=0)
    print(f"Error on pure noise: {before:.2f} when selected before the validation, {within:.2f} when in each fold")
    plote([before, within], ax=right)
    right.set_title("5 out of 1,000 features of pure noise")

    Path("figures").mkdir(exist_ok=True)
    figure.savefig("figures/feature_selection.png", dpi=150)
    print("The figure is in figures/feature_selection.png")


if __name__ == "__main__":
    main()
