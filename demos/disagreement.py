"""The disagreement paper: Table 1, Table 2, and Figures 1 to 3 in figures/."""

from pathlib import Path

import matplotlib.pyplot as plt

from prpy import *

FRACTIONS = [1, 0.9, 0.8, 0.65, 0.5, 0.35]


def save(result, number, size):
    figure, ax = plt.subplots(figsize=size, layout="constrained")
    plote(result, ax=ax)
    figure.savefig(f"figures/disagreement_{number}.png", dpi=200)


def main(classifiers=None, repeats=10, n_jobs=-1):
    space = problem_space(None, classifiers, rng=0, n_jobs=n_jobs)
    print("Table 1:", space, end="\n\n", flush=True)

    curve = acceptance_curve(space=space, repeats=repeats, rng=0, n_jobs=n_jobs)
    print("Figure 3:", curve, end="\n\n", flush=True)

    print(f"Table 2: how often a sampled fraction is accepted, over {repeats} repeats")
    print("problem", *(f"{fraction:5}" for fraction in FRACTIONS))
    for name in [name for name in ("Sonar", "Biomed", "Liver") if name in space.names]:
        rates = +acceptance_curve(name, fractions=FRACTIONS, space=space, repeats=repeats, rng=0, n_jobs=n_jobs)
        print(f"{name:7}", *(f"{rate:5.1f}" for rate in rates), flush=True)

    Path("figures").mkdir(exist_ok=True)
    save(cps(space["Highleyman-20"]), 1, (6.5, 5))
    save(pps(space), 2, (7.5, 5.5))
    save(curve, 3, (6, 4))
    print("\nFigures 1 to 3 are in figures/disagreement_*.png")


if __name__ == "__main__":
    main()
