"""What PRTools 5.4.2, DisTools 3.04 and dd_tools 2.1.3 computed under Octave 7.3 from small generated inputs."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import prpy

RECORDED = json.loads(Path(__file__).with_name("prtools_values.json").read_text())


@cache
def namespace():
    names = {name: getattr(prpy, name) for name in prpy.__all__}
    for name, spec in RECORDED["inputs"].items():
        if "targets" in spec:
            names[name] = prpy.gendatr(np.array(spec["data"]), spec["targets"])
        elif "kind" in spec:
            names[name] = prpy.disdataset(spec["data"], spec["labels"], prototypes=names.get(spec.get("prototypes")))
        else:
            names[name] = prpy.prdataset(spec["data"], spec["labels"], prior=spec.get("prior"))
    return names


@pytest.mark.parametrize("case", RECORDED["cases"], ids=lambda c: c["python"])
def test_same_answer_as_prtools(case):
    got, recorded = np.asarray(eval(case["python"], namespace()), float).squeeze(), np.array(case["value"])
    assert got.shape == recorded.shape
    match case["compare"]:
        case "labels" | "equal":
            assert np.mean(got != recorded) <= case["tol"] + 1e-12
        case "partition":
            assert np.array_equal(np.equal.outer(got, got), np.equal.outer(recorded, recorded))
        case kind:
            signs = np.sign((got * recorded).sum(axis=0)) if kind == "columns" else 1
            np.testing.assert_allclose(got * signs, recorded, rtol=0, atol=case["tol"] * np.abs(recorded).max())
