"""From raw objects to a classifier: leaf outlines under time warping, and words under any function."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

outlines = prdatasets("osuleaf")[:, ::4]
warping = proxm("asymmetric_dtw", band=0.1)
D = outlines * (outlines * warping)
print(discheck(D), end="\n\n")

classifiers = [knndc(1), selection(30) * bayesl, selection(30) * symavg * bayesl, selection(30) * eads * bayesl]
print(prcrossval(D, classifiers, 5, rng=0), end="\n\n")

# Trained from the outlines, the classifier measures a new leaf against its 30 prototypes only.
T, S = gendat(outlines, 0.8, rng=0)
w = T * (warping * selection(30) * eads * bayesl)
print(f"{len(w.steps[0].prototypes)} of {len(T)} leaves are kept; the test error is {S * w * testc:.3f}.\n")


def unshared_pairs(word, other):
    """The share of a word's letter pairs that the other lacks."""
    pairs = [set(zip(f" {w}", f"{w} ", strict=True)) for w in (word, other)]
    return len(pairs[0] - pairs[1]) / len(pairs[0])


NUMERALS = {
    "Dutch": "een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien twintig",
    "Italian": "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici venti",
}
words = prdataset(" ".join(NUMERALS.values()).split(), [name for name, text in NUMERALS.items() for _ in text.split()])
by_pairs = proxm(unshared_pairs) * eads * bayesl(0.1)
print(prcrossval(words, [proxm("edit") * knndc(1), by_pairs]))
new = ["zeventien", "dertig", "sedici", "quaranta"]
for word, language in zip(new, prdataset(new) * (words * by_pairs) * labeld, strict=True):
    print(f"{word} is taken for {language}")

figure, axes = plt.subplot_mosaic([["matrix", "matrix"], ["spectrum", "map"]], figsize=(10, 8.5), layout="constrained")
plotdis(D, ax=axes["matrix"])
embedding = D * (symavg * pe_em)
plotspectrum(embedding, ax=axes["spectrum"])
scatterd(D * (D * (symavg * mds(2, q=-1))), legend=True, ax=axes["map"])
axes["map"].set(title="Sammon's mapping", xlabel="", ylabel="")
Path("figures").mkdir(exist_ok=True)
figure.savefig("figures/raw_objects.png", dpi=150)
print("\nThe matrix, its spectrum and a map are in figures/raw_objects.png")
