"""The asymmetry paper on four bundled problems: Table 1, the errors, and Figures 1 to 3 in figures/."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

# The share of each problem that trains: as in the paper, a fifth of 2,000 digits and half of a smaller set.
PROBLEMS = {"osuleaf_dtw": 0.5, "digits_kl": 0.2, "digits_distortion": 0.2, "digits_hausdorff": 0.2}


def main(load=prdatasets, repeats=20):
    results = []
    for name, train in PROBLEMS.items():
        results.append(asymmetry_study(load(name), train=train, repeats=repeats, rng=0))
        print(results[-1], end="\n\n", flush=True)

    print(f"{'Table 1':28}classes  objects a class  asymmetry  training  test")
    for result in results:
        sizes = "{} to {}".format(*sorted(result.class_sizes)[:: len(result.class_sizes) - 1])
        sizes = sizes if len(set(result.class_sizes)) > 1 else result.class_sizes[0]
        train, test = result.split_sizes
        print(f"{result.name:28}{len(result.class_sizes):7}{sizes:>17}{result.coefficient:11.3f}{train:10}{test:6}")

    Path("figures").mkdir(exist_ok=True)
    for number in (1, 2):
        figure, axes = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
        for result, ax in zip(results, axes.flat, strict=True):
            plote(result, figure=number, ax=ax)
        figure.savefig(f"figures/asymmetry_{number}.png", dpi=200)
    figure, ax = plt.subplots(figsize=(6, 4.2), layout="constrained")
    plote(results, ax=ax)
    figure.savefig("figures/asymmetry_3.png", dpi=200)
    print("\nFigures 1 to 3 are in figures/asymmetry_*.png")


if __name__ == "__main__":
    main()
