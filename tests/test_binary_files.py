"""prload on the files of MATLAB and NumPy."""

import io
import struct
import zipfile

import h5py
import numpy as np
import pytest
from scipy.io import savemat
from scipy.io.matlab import MatlabObject
from scipy.sparse import csc_array

from prpy import DisDataset, PrpyWarning, gendatb, ldc, prload, prsave

X = np.array([[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12], [0, 0, 0, 0, 0, 250]])
NONE = np.empty((0, 0))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cells(*rows):
    array = np.empty((len(rows), len(rows[0])), object)
    for i, j in np.ndindex(array.shape):
        array[i, j] = rows[i][j]
    return array


def matlab_object(name, /, **fields):
    record = np.empty((1, 1), [(field, object) for field in fields])
    record[0, 0] = tuple(fields.values())
    return MatlabObject(record, name)


def prtools(version, data=X, nlab=(1, 2, 0), lablist=("pear ", "apple"), **fields):
    nlab, lablist = np.array(nlab, float)[:, None], np.array(lablist)
    if version == 3:
        old = {"p": fields.get("prior", NONE), "c": fields.get("featsize", [0])[0], "f": fields.get("featlab", NONE)}
        return matlab_object("dataset", d=data, l=nlab, ll=cells([lablist]), **old)
    if version == 5:
        lablist = cells([lablist, NONE, NONE, "crisp"], ["default", 1.0, 0.0, NONE])
    return matlab_object("prdataset" if version == 5 else "dataset", data=data, lablist=lablist, nlab=nlab, **fields)


def loaded(variables, *args, **options):
    savemat("data.mat", variables)
    return prload("data.mat", *args, **options)


@pytest.mark.parametrize("version", [3, 4, 5])
@pytest.mark.parametrize("dtype", ["u1", ">i2", "f4", "f8"])
def test_a_prtools_object_keeps_labels_and_priors(version, dtype):
    A = loaded({"a": prtools(version, X.astype(dtype), prior=[0.75, 0.25], featlab=np.array(list("uvwxyz")))})
    assert np.array_equal(A, X) and A.data.dtype == float and A.featlab.tolist() == list("uvwxyz")
    assert A.labels.tolist() == ["pear", "apple", None]
    assert dict(zip(A.lablist, A.prior, strict=True)) == {"pear": 0.75, "apple": 0.25}


@pytest.mark.parametrize("version", [3, 4, 5])
def test_images_come_from_columns_of_pixels(version):
    assert loaded({"a": prtools(version, featsize=[2, 3])}).objects[0].tolist() == [[1, 3, 5], [2, 4, 6]]


def test_the_current_labelling_counts():
    fields = prtools(5, name="Fruit")
    fields["nlab"][0, 0] = np.array([[1, 2], [1, 1], [1, 2]])
    fields["lablist"][0, 0] = cells(
        ["all", NONE, NONE, "crisp"], [np.array([[7], [9]]), NONE, NONE, "crisp"], ["names", 2, [0, 0], NONE]
    )
    A = loaded({"a": fields})
    assert A.labels.tolist() == [9, 7, 9] and A.name == "Fruit"


def test_a_square_set_labelled_both_ways_is_dissimilarities():
    M, named = np.array([[0, 1, 2], [3, 0, 4], [5, 6, 0]]), {"nlab": [1, 1, 2], "lablist": ["a", "b"]}
    D = loaded({"d": prtools(5, M, **named, featlab=np.array(list("aab")))})
    assert isinstance(D, DisDataset) and np.array_equal(D.reverse, M.T)
    assert not isinstance(loaded({"d": prtools(5, M, **named)}), DisDataset)
    with pytest.warns(PrpyWarning, match="other objects than its rows"):
        assert loaded({"d": prtools(5, X[:, :3] + 1, **named, featlab=np.array(list("aab")))}).reverse is None


def test_plain_variables():
    variables = {"X": X, "S": csc_array(X * 1.0), "y": cells(["p"], ["q"], [""]), "s": {"X": X, "y": [4, 5, 4]}}
    for name in ["X", "S"]:
        A = loaded(variables, name, labels="y")
        assert np.array_equal(A, X) and A.labels.tolist() == ["p", "q", None]
    assert loaded(variables, "s.X", labels="s.y").labels.tolist() == [4, 5, 4]
    assert loaded(variables, "X", labels=-1).shape == (3, 5)
    assert loaded({"X": X, "y": [1, 2, 1]}, labels="y").shape == X.shape


def test_a_cell_array_is_raw_objects():
    A = loaded({"p": cells([np.ones((3, 2)), np.zeros((5, 2))])})
    assert [item.shape for item in A.data] == [(3, 2), (5, 2)]


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({"a": prtools(5), "b": prtools(4), "x": X}, {}, r"candidates: a \(dataset, 3 x 6\), b \(dataset, 3 x 6\)\."),
        ({"w": matlab_object("prmapping", mapping_file="ldc")}, {}, "w is a PRTools mapping"),
        ({"f": matlab_object("prdatafile", files="x")}, {}, "f is a PRTools datafile"),
        ({"x": X}, {"variable": "y"}, r"no variable 'y'; choose from x \(3 x 6\)"),
        ({"x": X.T, "y": [1, 2, 3]}, {"labels": "y"}, "x is 6 x 3, but there are 3 labels"),
        ({"a": prtools(5, nlab=[1, 2, 3])}, {}, "do not fit its label list"),
    ],
)
def test_errors_say_what_the_file_holds(variables, options, message):
    with pytest.raises(ValueError, match=message):
        loaded(variables, **options)


def version_7_3(fill):
    with h5py.File("data.mat", "w", userblock_size=512) as file:
        fill(file)
    with open("data.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM")


def test_version_7_3():
    def fill(file):
        group = file.create_group("a")
        group.attrs["MATLAB_class"] = b"dataset"
        group["data"], group["nlab"] = X.T, [[2.0, 1.0, 2.0]]
        group["lablist"] = np.array([list(map(ord, text)) for text in ["thé ", "café"]], "u2").T
        group["lablist"].attrs["MATLAB_class"] = b"char"

    version_7_3(fill)
    A = prload("data.mat")
    assert np.array_equal(A, X) and A.labels.tolist() == ["café", "thé", "café"]


def test_big_endian():
    with open("data.mat", "wb") as file:
        file.write(struct.pack(">5i", 1000, *X.shape, 0, 2) + b"x\0" + X.astype(">f8").tobytes("F"))
    assert np.array_equal(prload("data.mat"), X)


def test_numpy_files():
    np.save("x.npy", X)
    np.savez_compressed("x.npz", X=X, y=["a", "b", "a"])
    for A in [prload("x.npy", labels=["a", "b", "a"]), prload("x.npz", labels="y")]:
        assert np.array_equal(A, X) and A.labels.tolist() == ["a", "b", "a"]


def test_a_large_matrix_stays_on_disk():
    mapped = np.lib.format.open_memmap("large.npy", "w+", np.float32, (4200, 4200))
    mapped[1, 2], mapped[2, 1] = 5, 3
    mapped.flush()
    D = prload("large.npy", labels=np.arange(4200) % 2, kind="dissimilarity")
    assert isinstance(D.source.forward, np.memmap) and (+D[1, 2], +D.reverse[2, 1]) == (5, 5)


def test_pickled_arrays_are_refused():
    np.save("x.npy", cells([{}, {}]))
    np.savez("x.npz", x=cells([{}, {}]))
    for path in ["x.npy", "x.npz"]:
        with pytest.raises(ValueError, match="could run code"):
            prload(path)


def test_a_claim_beyond_memory_is_refused_before_it_is_allocated():
    header, size = io.BytesIO(), 10**6
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (size, size)})
    with zipfile.ZipFile("x.npz", "w") as archive:
        archive.writestr("x.npy", header.getvalue())
    version_7_3(lambda file: file.create_dataset("x", (size, size), "f8", chunks=True))
    savemat("sparse.mat", {"x": csc_array((size, size // 10))})
    for path in ["x.npz", "data.mat", "sparse.mat"]:
        with pytest.raises(MemoryError, match="claims to be 1000000 x"):
            prload(path)


WRITERS = {
    "x.mat": lambda path: savemat(path, {"a": prtools(5)}),
    "packed.mat": lambda path: savemat(path, {"a": prtools(5)}, do_compression=True),
    "data.mat": lambda path: version_7_3(lambda file: file.create_dataset("x", data=X)),
    "x.npy": lambda path: np.save(path, X),
    "x.npz": lambda path: np.savez(path, X),
    "x.prpy": lambda path: prsave(path, gendatb(rng=0) * ldc),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_short_gives_one_error(name, tmp_path):
    WRITERS[name](name)
    whole = (tmp_path / name).read_bytes()
    for length in np.linspace(0, len(whole) - 9, 25).astype(int):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(ValueError, match=f"prload cannot read {name}: it (is damaged|has no|holds no)"):
            prload(name)


def test_a_workbook_is_named_as_such():
    with zipfile.ZipFile("x.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(ValueError, match="workbook .* save the sheet as CSV"):
        prload("x.xlsx")


@pytest.mark.filterwarnings("ignore:prload mirrors")
@pytest.mark.parametrize("gap", [0, np.nan])
@pytest.mark.parametrize("suffix", ["mat", "npy"])
def test_a_triangle_is_mirrored_as_in_text(tmp_path, suffix, gap):
    whole, path = np.abs(np.subtract.outer([0.0, 1, 3, 7], [0, 1, 3, 7])), tmp_path / f"half.{suffix}"
    half = np.where(np.tri(4), whole, gap)
    savemat(path, {"D": half.T}) if suffix == "mat" else np.save(path, half)
    assert np.array_equal(prload(path, kind="dissimilarity"), whole)
