"""prpy in IPython, in a notebook and under a type checker."""

import io
import os
import re
import runpy
import sys
from functools import partial
from pathlib import Path

import mypy.api
import nbclient
import nbformat
import pytest
import tqdm
from IPython.core.completer import Completer

from prpy import *

ROOT = Path(__file__).parent.parent
SCRIPT = ROOT / "tests" / "files" / "typed_script.py"


def test_the_tutorial_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "tutorial.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("print(get_ipython().object_inspect_text('ldc'))"))  # ldc?
    env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"} | {"PYTHONPATH": str(ROOT)}
    nbclient.NotebookClient(notebook).execute(cwd=str(tmp_path), env=env | {"IPYTHONDIR": str(tmp_path)})
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("text/html" in data for data in shown) >= 7 and any("image/png" in data for data in shown)
    help_text = re.sub("\x1b.*?m", "", notebook.cells[-1].outputs[0].text)
    assert "ldc(A, r=0, s=0, m=None)" in help_text and ">>>" in help_text


def test_a_type_checker_follows_a_script_that_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert mypy.api.run(["--follow-imports=silent", str(SCRIPT)])[0].startswith("Success")
    monkeypatch.chdir(tmp_path)
    assert isinstance(runpy.run_path(str(SCRIPT))["v"], Trained)


def test_what_a_mapping_learned_completes():
    assert "w.means" in Completer({"w": gendatb(rng=0) * ldc}).attr_matches("w.me")


def test_users_text_stays_text_in_html():
    tag = "<img src=x>"
    A = prdataset(+gendatb(10, rng=0), [tag, "b"] * 5, name=tag, featlab=[tag, "y"])
    w = setname(A * ldc, tag)
    for shown in [A, distm(A), w, A * w, confmat(A * w), testc(A, w), prcrossval([A, A], setname(nmc, tag), 2)]:
        assert "&lt;img src=x&gt;" in shown._repr_html_() and "<img" not in shown._repr_html_()


@pytest.mark.parametrize(("terminal", "state", "bars"), [(True, "on", 1), (False, "on", 0), (True, "off", 0)])
def test_nested_work_shows_one_bar_and_only_on_a_terminal(terminal, state, bars, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    bar = partial(tqdm.tqdm, mininterval=0)
    monkeypatch.setattr(tqdm, "tqdm", lambda **options: bar(**options | {"delay": 0}))
    prwaitbar(state)
    try:
        prcrossval(gendatb(rng=0), ldc(float("nan")), 2)
    finally:
        prwaitbar("on")
    assert len({line.partition(":")[0] for line in stream.getvalue().split("\r") if "%" in line}) == bars
