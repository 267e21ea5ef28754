import sys

import matplotlib
import numpy as np
import pytest

import prpy

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def clean_slate():
    prpy.randreset(0)
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@pytest.fixture
def rng():
    return np.random.default_rng(0)
