"""Rebuild the bundled space of standard problems. PRPY_DATA must name the folder of biomed.mat."""

from pathlib import Path

from prpy import prdatasets, problem_space
from prpy.studies.space import STANDARD_SEED, STANDARD_SPACE

if __name__ == "__main__":
    prdatasets("biomed")  # or the space would have 17 problems
    space = problem_space(rng=STANDARD_SEED)
    Path(__file__).with_name(STANDARD_SPACE).write_text(space.stored_form(), "utf-8")
    print(space)
