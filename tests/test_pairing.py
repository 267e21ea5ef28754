"""Columns and objects that come in another order, or from a dataset that was built apart."""

import numpy as np
import pandas as pd
import pytest

from prpy import *

LABELS = np.repeat(["a", "b"], 6)
NAMES = [f"o{i}" for i in range(12)]


@pytest.fixture
def M(rng):
    return rng.random((12, 12)) * (1 - np.eye(12))


def test_arithmetic_keeps_the_groups_and_labels_of_either_operand(M):
    plain, grouped = disdataset(M.T), disdataset(M, LABELS, groups=np.arange(12) // 2)
    for D in (plain - grouped, -(grouped - plain)):
        assert np.array_equal(D, M.T - M) and np.array_equal(D.labels, LABELS)
        assert np.array_equal(D.groups, grouped.groups)


def test_the_columns_of_a_square_frame_are_matched_to_its_rows(M):
    frame = pd.DataFrame(M, NAMES, NAMES).iloc[:, ::-1]
    for D in (disdataset(frame, LABELS), disdataset(frame.assign(c=LABELS), "c"), prdataset(frame, LABELS)):
        assert np.array_equal(D, M) and np.array_equal(D.labels, LABELS)
    with pytest.raises(ValueError, match="different orders"):
        disdataset(pd.DataFrame(M).iloc[::-1])


def test_columns_named_by_class_must_agree_with_the_prototypes(M):
    D = disdataset(M, LABELS)
    w, frame = D * knndc(1), D[:5].to_frame()
    assert np.array_equal(prdataset(frame) * w * labeld, LABELS[:5])
    with pytest.raises(ValueError, match="other labels"):
        prdataset(frame.iloc[:, ::-1]) * w


def test_misval_finds_its_prototypes_in_any_order_and_superset(M):
    M[11, :3] = np.nan
    D = disdataset(M, LABELS)
    filled = D[11:, ::-1] * (D[:8, :8] * misval("mean"))
    assert np.allclose(+filled, [*M[:8, :3].mean(axis=0), *M[11, 3:8]])


def test_rows_are_taken_as_scikit_learn_asks_for_them(M):
    assert np.array_equal(prdataset(M)[[1, 3], ...], M[[1, 3]])
