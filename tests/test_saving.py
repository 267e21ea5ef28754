"""prsave: everything comes back whole, now and from the files of earlier versions."""

import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from saved_examples import FOLDER, datasets, letters_missing, output, pipelines, public_mapping
from test_contract import FUNCTIONS, arguments, default

from prpy import *
from prpy.io.archive import VERSION

DATASETS = datasets()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def round_trip(value, path="x.prpy", **options):
    prsave(path, value)
    return prload(path, **options)


def shown(A):
    """All that a user sees of a dataset but its identities, as plain values."""
    names = ["labels", "lablist", "prior", "featlab", "groups", "targets", "parts", "featsize", "name"]
    facts = {name: np.asarray(getattr(A, name)).tolist() for name in names}
    matrices = [A, getattr(A, "reverse", None)]
    data = [B and repr([np.asarray(item).tolist() for item in B.data]) for B in matrices]
    return facts | {"data": data, "text": repr(A)}


def functions_in(values):
    return [value for value in values if callable(value) and not hasattr(value, "definition")]


@pytest.mark.parametrize("kind", DATASETS)
def test_a_dataset_comes_back_whole(kind):
    A, B = DATASETS[kind], round_trip(DATASETS[kind])
    assert shown(B) == shown(A) and np.array_equal(B.ids, A.ids) and np.array_equal(B.rows.units, A.rows.units)
    if isinstance(A, DisDataset):
        assert np.array_equal(B.prototypes.codes, A.prototypes.codes) and B.is_square == A.is_square


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.name)
def test_every_public_mapping_comes_back(function):
    w, S = public_mapping(function)
    fresh, again = round_trip([default(function), w], functions=functions_in(arguments(function)))
    plain = {name: value for name, value in default(function).params.items() if not callable(value)}
    assert type(fresh) is type(default(function)) and repr({name: fresh.params[name] for name in plain}) == repr(plain)
    assert type(again) is type(w) and again.definition is w.definition
    if "pickle" not in function.definition.exempt:  # else the contract's data do not suit it
        assert np.array_equal(output(again, S), output(w, S), equal_nan=True)


def test_outputs_are_identical_in_a_new_process():
    saved = pipelines()
    prsave("in.prpy", saved)
    code = """from prpy import *
saved = prload("in.prpy", functions={"letters_missing": lambda x, y: len(set(x) - set(y))})
prsave("out.prpy", {name: S * w for name, (w, S) in saved.items()})"""
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | {"PYTHONPATH": str(FOLDER.parents[1])})
    for name, there in prload("out.prpy").items():
        assert shown(there) == shown(saved[name][1] * saved[name][0])


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_the_kept_file_of_each_version_opens(version):
    kept = prload(FOLDER / f"version_{version}.prpy", functions=letters_missing)
    assert len(kept["datasets"]) > 10 and len(kept["mappings"]) > 30
    for kind, A in kept["datasets"].items():
        assert shown(A) == shown(DATASETS[kind])
    # A matrix that is built again must get the identities that a saved classifier looks for.
    assert np.array_equal(kept["datasets"]["square"].ids, DATASETS["square"].ids)
    for name, (w, S, expected) in kept["mappings"].items():
        np.testing.assert_allclose(output(w, S), expected, 1e-6, 1e-9 * np.abs(expected).max(), err_msg=name)


def test_a_file_holds_plain_json_and_arrays_and_no_module_path():
    prsave("x.prpy", [pipelines(), DATASETS])
    with zipfile.ZipFile("x.prpy") as archive:
        text = archive.read("prpy.json").decode()
        arrays = [np.load(archive.open(name), allow_pickle=False) for name in archive.namelist()[1:]]
    assert json.loads(text)["version"] == VERSION and arrays
    assert "prpy." not in text and "saved_examples" not in text and '"_' not in text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'"version": {VERSION}', '"version": 99', "format version 99.*Upgrade"),
        ('"mapping": "ldc"', '"mapping": "later"', "mapping later, which is not defined"),
        ('["r", ', '["later", ', "parameter later.*Upgrade"),
    ],
)
def test_a_file_of_a_later_version_is_refused(old, new, message):
    prsave("x.prpy", ldc)
    with zipfile.ZipFile("x.prpy") as archive, zipfile.ZipFile("later.prpy", "w") as later:
        later.writestr("prpy.json", archive.read("prpy.json").decode().replace(old, new))
    with pytest.raises(ValueError, match=message):
        prload("later.prpy")


def test_a_changed_number_is_noticed():
    prsave("x.prpy", prdataset(np.full((99, 9), 1.25)))
    Path("x.prpy").write_bytes(Path("x.prpy").read_bytes().replace(np.float64(1.25).tobytes(), bytes(8)))
    with pytest.raises(ValueError, match="damaged"):
        prload("x.prpy")


def test_a_measure_is_asked_for_by_name():
    with pytest.raises(ValueError, match="functions=letters_missing"):
        round_trip(pipelines()["own measure"][0])


def test_two_functions_of_one_name_are_not_mixed_up():
    first, second = (lambda X: X + 1), (lambda X: X * 2)
    with pytest.raises(ValueError, match="<lambda> 2"):
        round_trip(mapm(first) * mapm(second), functions=[first, second])
    w = prload("x.prpy", functions={"<lambda>": first, "<lambda> 2": second})
    assert +(prdataset([[1.0]]) * w) == 4


def test_a_slice_stores_only_its_own_blocks(rng):
    prsave("x.prpy", disdataset(rng.random((300, 300)))[:5, 5:10])
    assert Path("x.prpy").stat().st_size < 10_000


def test_a_failed_save_leaves_the_old_file(tmp_path):
    prsave("x.prpy", [1])
    with pytest.raises(TypeError, match="cannot store the complex .* in a dataset"):
        prsave("x.prpy", prdataset(["a", 1j]))
    assert prload("x.prpy") == [1] and os.listdir(tmp_path) == ["x.prpy"]


@pytest.mark.parametrize(
    ("path", "value", "error", "message"),
    [
        ("x.xlsx", DATASETS["features"], ValueError, "writes no .xlsx"),
        ("x.mat", ldc, TypeError, "save anything else as a .prpy"),
        ("x.csv", DATASETS["strings"], TypeError, "one dataset of numbers"),
        ("absent/x.prpy", 1, FileNotFoundError, "no folder"),
        (DATASETS["features"], "x.prpy", TypeError, "path first"),
    ],
)
def test_what_cannot_be_written_is_refused(path, value, error, message):
    with pytest.raises(error, match=message):
        prsave(path, value)


@pytest.mark.parametrize("kind", ["features", "missing values", "images", "square", "one direction", "targets"])
def test_a_matlab_file_comes_back(kind):
    assert shown(round_trip(DATASETS[kind], "x.mat")) == shown(DATASETS[kind])


@pytest.mark.parametrize("path", ["x.csv", "x.tsv"])
@pytest.mark.parametrize("kind", ["features", "missing values", "square", "targets"])
def test_a_table_comes_back(kind, path):
    A = setprior(DATASETS[kind], []) if kind == "features" else DATASETS[kind]
    B = round_trip(A, path, kind="dissimilarity" if kind == "square" else None)
    same = ["labels", "groups", "targets", "data"] + ["featlab"] * (A.featlab is not None)
    assert [shown(B)[name] for name in same] == [shown(A)[name] for name in same]


def test_what_a_table_cannot_hold_is_said():
    with pytest.warns(PrpyWarning, match="other direction"):
        prsave("x.csv", DATASETS["square"][:, :2])


PARTS = {
    "copies": lambda D: D[[0, 0, 1, 2, 7, 7], [0, 0, 1, 2, 7, 7]],
    "copies of features": lambda D: prdataset(+D, D.labels)[[0, 0, 1, 7, 7], :3],
    "columns in another order": lambda D: D[:, [1, 0, *range(2, 8)]],
    "some columns": lambda D: D[:6, 3:],
    "both directions": lambda D: eads(D[:, :3]),
    "group mates as prototypes": lambda D: disdataset(+D, D.labels, groups=np.arange(8) // 2)[::2, 1::2],
    "no clear diagonal": lambda D: disdataset(+D + np.diag(np.arange(8) / 8), D.labels),
    "unlabeled": lambda D: disdataset(+D)[:, 2:5],
}


def ties(A):
    """Which rows no split may part, and which prototypes go with which rows."""
    pairs = [(A.rows.units,) * 2, *([A.units, (A.ids, A.prototypes.ids)] if isinstance(A, DisDataset) else [])]
    return [np.equal.outer(*pair).tolist() for pair in pairs]


@pytest.mark.filterwarnings("ignore:.*other direction")
@pytest.mark.parametrize("path", ["x.csv", "x.mat"])
@pytest.mark.parametrize("labels", [[-1, 2], ["=a", "prpy:1:b "]], ids=["numbers", "text"])
@pytest.mark.parametrize("part", PARTS)
def test_other_formats_keep_what_validation_must_hold_out(part, labels, path, rng):
    labels = [label.strip() if path == "x.mat" and isinstance(label, str) else label for label in labels]
    A = PARTS[part](disdataset(rng.random((8, 8)) * (1 - np.eye(8)), np.repeat(labels, 4)))
    for kind in [None, "dissimilarity"][: 1 + isinstance(A, DisDataset)]:
        B = round_trip(A, path, kind=kind)
        assert ties(B) == ties(A) and np.array_equal(B, A) and np.array_equal(B.labels, A.labels)
        assert not isinstance(A, DisDataset) or np.array_equal(B.featlab, A.featlab)


def test_a_saved_table_may_be_sorted_by_its_rows(rng):
    D = disdataset(rng.random((4, 4)), list("aabb"))
    prsave("x.csv", D)
    header, *rows = Path("x.csv").read_text("utf-8").splitlines()
    Path("x.csv").write_text("\n".join([header, *rows[::-1]]), "utf-8")
    assert ties(prload("x.csv")) == ties(D[::-1])


def test_long_numbers_stay_apart_as_labels_in_a_matlab_file():
    labels = [2**60, 2**60 + 1]
    assert round_trip(prdataset([[0], [1]], labels), "x.mat").labels.tolist() == labels


def test_labels_never_become_formulas_and_come_back():
    texts = ["=1+1", "+a", "-a", "@a", "\t=a", " a ", "'a", "1", "01", "NA", "", "a,b", 'a"b', "a\nb", "label"]
    A = prdataset(np.eye(len(texts))[:, 1:] / 3, texts, featlab=texts[:-1])
    B = round_trip(A, "x.csv")
    assert B.labels.tolist() == texts and B.featlab.tolist() == texts[:-1] and np.array_equal(B, A)
    with open("x.csv", encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@\t\r")) for row in csv.reader(file) for cell in row)
    assert np.allclose(pd.read_csv("x.csv", index_col=0), A)


@pytest.mark.parametrize("seed", range(30))
def test_random_datasets_come_back_from_a_table(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=rng.integers(1, 12, 2)).round(rng.integers(4)) * 10.0 ** rng.integers(-9, 20)
    labels = rng.choice([[1, 2, None], ["a", "b c", None], [None] * 3, [0.5, -1, 2]][seed % 4], len(values)).tolist()
    B = round_trip(prdataset(values, labels), "x.csv")
    assert np.array_equal(B, values) and B.labels.tolist() == labels
