"""The Python blocks of each page run in order, and so does each short demo."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text("utf-8"))
]
PAPERS = {"asymmetry", "disagreement"}  # test_paper_demos.py runs these on less data
DEMOS = [demo for demo in sorted(ROOT.glob("demos/*.py")) if demo.stem not in PAPERS]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in BLOCK.findall(page.read_text("utf-8")):
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 1


@pytest.mark.parametrize("demo", DEMOS, ids=lambda demo: demo.name)
def test_demo_reports_something(demo, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(demo), run_name="__main__")
    assert capsys.readouterr().out or list(tmp_path.glob("figures/*.png"))


def test_generated_pages_are_current():
    """If this fails, run `make docs`."""
    for page, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"].items():
        assert (ROOT / "docs" / page).read_text("utf-8") == text()
