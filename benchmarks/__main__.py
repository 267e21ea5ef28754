"""Run the benchmarks and print their table in Markdown."""

import argparse
import importlib
from pathlib import Path

import numpy as np

from benchmarks import scale
from benchmarks.harness import measure

FAMILIES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("families", nargs="*", help=f"any of {', '.join(FAMILIES)}, scale; all by default")
parser.add_argument("--only", default="", help="only the cases whose name has this text")
parser.add_argument("--seed", type=int, default=0, help="draws the generated inputs")
options = parser.parse_args()

met = []
for family in [family for family in options.families or FAMILIES if family != "scale"]:
    print(f"\n### {family.replace('_', ' ').capitalize()}\n")
    print("| work | prpy | fastest peer | its time | speed | target | peak MB, prpy / peer |\n|" + "---|" * 7)
    for case in importlib.import_module(f"benchmarks.bench_{family}").cases(np.random.default_rng(options.seed)):
        if options.only in case.name:
            row, success = measure(case)
            print(row, flush=True)
            met.append(success)
if met:
    print(f"\n{sum(met)} of {len(met)} cases meet their target.")
if "scale" in options.families or not options.families:
    scale.report(options.only, options.seed)
