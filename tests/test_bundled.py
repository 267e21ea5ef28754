import numpy as np
import pytest
from support import users_file

import prpy
from prpy import *

SIZES = {
    "sonar": (60, [111, 97]),
    "ionosphere": (34, [126, 225]),
    "breast": (9, [444, 239]),
    "diabetes": (8, [500, 268]),
    "liver": (6, [145, 200]),
    "auto_mpg": (6, [229, 169]),
    "mfeat_kar": (64, [200] * 10),
    "mfeat_zer": (47, [200] * 10),
    "mfeat_mor": (6, [200] * 10),
    "mfeat_pix": (240, [200] * 10),
    "iris": (4, [50] * 3),
}


@pytest.mark.parametrize("name", SIZES)
def test_sizes(name):
    A = getattr(prpy, name)()
    assert (A.shape[1], A.class_sizes.tolist()) == SIZES[name] and name in prdatasets()


@pytest.mark.parametrize("name", [name for name in SIZES if name not in ("iris", "mfeat_mor", "mfeat_pix")])
def test_the_same_objects_and_classes_as_in_delft(name):
    ours, theirs = prdatasets(name), prload(users_file(f"{name.replace('mfeat_', 'mfeat-')}.mat"))
    scale = (+theirs).std(axis=0) + 1e-9
    same = +distm(ours / scale, theirs / scale) < 1e-5
    assert same.any(axis=0).all() and same.any(axis=1).all()
    for label in ours.lablist:
        twins = same[ours.labels == label]
        assert any(twins[:, theirs.labels == other].any(axis=1).all() for other in theirs.lablist)


def test_biomed_says_where_to_get_it(monkeypatch):
    monkeypatch.delenv("PRPY_DATA", raising=False)
    with pytest.raises(FileNotFoundError, match="PRTools.*PRPY_DATA"):
        prdatasets("biomed")


def test_biomed_is_read_from_the_users_folder():
    users_file("biomed.mat")
    assert biomed().class_sizes.tolist() == [127, 67]


def test_a_part_of_a_set_and_an_unknown_name():
    assert np.array_equal(iris([], [0, 2]), (+iris())[:, [0, 2]])
    with pytest.raises(ValueError, match="iris"):
        prdatasets("irs")
