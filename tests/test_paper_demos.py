"""The demos of the two papers, on less work."""

import runpy
from pathlib import Path

import pytest

from prpy import PrpyWarning, knnc, nmc, prdatasets, qdc

DEMOS = Path(__file__).parent.parent / "demos"


def test_asymmetry_demo(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(DEMOS / "asymmetry.py"))["main"](lambda name: prdatasets(name)[::10, ::10], repeats=2)
    assert "Table 1" in capsys.readouterr().out and len(list(tmp_path.glob("figures/*.png"))) == 3


def test_disagreement_demo(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PRPY_DATA", raising=False)
    with pytest.warns(PrpyWarning, match="17 of"):
        runpy.run_path(str(DEMOS / "disagreement.py"))["main"]([nmc, qdc, knnc(1)], repeats=1, n_jobs=None)
    printed = capsys.readouterr().out
    assert "Table 1: 17 problems" in printed and "Table 2" in printed and len(list(tmp_path.glob("figures/*"))) == 3
