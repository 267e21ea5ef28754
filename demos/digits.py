"""Handwritten digits, from their pixels to a confusion matrix."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

T, S = gendat(mfeat_pix(), 0.5, rng=0)
small = im_box(1, 1) * im_gauss(0.6) * im_resize([10, 10], "bilinear")
pipelines = [
    setname(im_features * ldc, "shape properties, ldc"),
    setname(im_moments("zer") * ldc, "Zernike moments, ldc"),
    setname(im_profile(8) * ldc, "profiles, ldc"),
    setname(small * pcam(30) * qdc(0.1), "pixels, PCA, qdc"),
]
trained = T * pipelines
for w in trained:
    print(f"{w.name:22} error {S * w * testc:.3f}")

w = trained[-1]
confusion = confmat(S * w)
print(f"\n{confusion}")

figure, axes = plt.subplot_mosaic("ac;bc;dc", figsize=(11, 6), layout="constrained")
show(setname(T[::25], "Some training digits"), 14, ax=axes["a"])
show(setname(T[::25] * small, "Boxed, blurred and shrunk"), 14, ax=axes["b"])
show(setname(S[S * w * labeld != S.labels], "The test digits that go wrong"), 14, ax=axes["d"])
plote(confusion, ax=axes["c"])
Path("figures").mkdir(exist_ok=True)
figure.savefig("figures/digits.png", dpi=150, bbox_inches="tight")
print("\nThe figure is in figures/digits.png")
