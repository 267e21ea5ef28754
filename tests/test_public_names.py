"""The flat namespace, and the example in each public docstring."""

import builtins
import doctest
import importlib
import inspect
import pkgutil
import pydoc
import re
import subprocess
import sys

import numpy as np
import pytest

import prpy
from prpy.core.missing import SUBSTITUTES

OWN_NAMES = [name for name in prpy.__all__ if getattr(getattr(prpy, name), "__name__", name) == name]


@pytest.mark.parametrize("name", OWN_NAMES)
def test_docstring_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {public: getattr(prpy, public) for public in prpy.__all__} | {"np": np}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(getattr(prpy, name)), names, name, None, None)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example)
    assert outcome.attempted and not outcome.failed


def test_every_public_name_of_every_module_is_in_the_flat_namespace_once():
    modules = [importlib.import_module(found.name) for found in pkgutil.walk_packages(prpy.__path__, "prpy.")]
    assert sorted(name for module in modules for name in getattr(module, "__all__", ())) == sorted(set(prpy.__all__))


def test_star_import_hides_no_builtin():
    assert not set(prpy.__all__) & set(dir(builtins))


def test_pytest_collects_nothing_from_a_star_import(tmp_path):
    (tmp_path / "test_user.py").write_text("from prpy import *\n\ndef test_mine():\n    assert testc\n")
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider", str(tmp_path)]
    assert "\n1 test collected" in subprocess.run(command, capture_output=True, text=True).stdout


def test_import_loads_no_heavy_library():
    heavy = "{'cvxpy', 'h5py', 'joblib', 'matplotlib', 'numba', 'pandas', 'scipy.linalg', 'sklearn', 'tqdm'}"
    code = f"import sys, prpy; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_help_shows_the_real_signature():
    assert "ldc(A, r=0, s=0, m=None)" in pydoc.render_doc(prpy.ldc, renderer=pydoc.plaintext)


def test_a_missing_name_points_to_another():
    with pytest.raises(AttributeError, match="does not provide PRTools' nusvc; use svc"):
        _ = prpy.nusvc
    with pytest.raises(AttributeError, match="nearest name is gendatb"):
        _ = prpy.gendatbb


def test_substitutes_exist_and_what_they_replace_does_not():
    assert not set(" ".join(SUBSTITUTES).split()) & set(prpy.__all__)
    assert not set(re.findall(r"`(\w+)`", " ".join(SUBSTITUTES.values()))) - set(prpy.__all__)
