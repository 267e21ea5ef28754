"""prload on delimited text and ARFF, in the forms that people and programs save them in."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from prpy import DisDataset, PrpyWarning, prload
from prpy.io import regular_tables

X = [[1.5, -2.25, 1200.0], [3.0, 0.5, 7.0], [0.125, 4.0, 30.0], [2.0, 1.0, 9.5]]
LABELS = ["café", "thé vert", "café", "thé vert"]
NAMES = ["größe", "width", "count"]
ROWS = [[*NAMES, "drink"], *([*map(str, row), label] for row, label in zip(X, LABELS, strict=True))]
CITIES = ["Zürich", "New York", "Oslo", "3 Rivers"]
M = np.array([[0, 1.5, 2, 9], [4, 0, 3.25, 8], [5, 6, 0, 7], [1, 3, 2.5, 0]])
SYMMETRIC = np.tril(M) + np.tril(M).T
MATRIX_ROWS = [["", *CITIES], *([city, *map(str, row)] for city, row in zip(CITIES, M, strict=True))]


@pytest.fixture(params=["short", "long"])
def load(tmp_path, request, monkeypatch):
    """Every file is also read as a long one is: by pandas, in pieces."""
    if request.param == "long":
        monkeypatch.setattr(regular_tables, "_SHORTEST", 1)
        monkeypatch.setattr(regular_tables, "_SHORTEST_PIECE", 1)

    def load(text, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return prload(path, **options)

    return load


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


FORMS = {
    "clean": written,
    "semicolons and decimal commas": lambda rows: written(rows, delimiter=";").replace(".", ","),
    "quoted decimal commas": lambda rows: written([[cell.replace(".", ",") for cell in row] for row in rows]),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "bars": lambda rows: written(rows, delimiter="|"),
    "blanks": lambda rows: written(rows, delimiter=" ", quoting=csv.QUOTE_ALL).replace('" "', '"   "'),
    "byte-order mark": lambda rows: "\ufeff" + written(rows),
    "Windows line ends": lambda rows: written(rows, lineterminator="\r\n"),
    "old Mac line ends": lambda rows: written(rows, lineterminator="\r"),
    "no last line end": lambda rows: written(rows).rstrip(),
    "all quoted": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "title": lambda rows: "Results of 2024, second run\n\n" + written(rows),
    "title in a spreadsheet": lambda rows: written([["Results", *[""] * (len(rows[0]) - 1)], *rows]),
    "notes above": lambda rows: "Date:,2024,x\nBy:,me,you\n" + written(rows),
    "sep line": lambda rows: "sep=;\n" + written(rows, delimiter=";"),
    "blank rows": lambda rows: written([[], rows[0], [""] * 4, *rows[1:3], [], *rows[3:], [], []]),
    "spaces around cells": lambda rows: written(rows).replace(",", " , "),
    "empty columns after": lambda rows: written([[*row, "", ""] for row in rows]),
    "thousands": lambda rows: written([[cell.replace("1200.0", "1,200.0") for cell in row] for row in rows]),
    "decomposed accents": lambda rows: written(rows).replace("é", "e\u0301").replace("ü", "u\u0308"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_alike_in_every_form(load, form):
    A = load(FORMS[form](ROWS))
    assert ((+A).tolist(), A.labels.tolist(), A.featlab.tolist()) == (X, LABELS, NAMES)


@pytest.mark.parametrize("form", FORMS)
def test_a_matrix_reads_alike_in_every_form(load, form):
    D = load(FORMS[form](MATRIX_ROWS), kind="dissimilarity")
    assert D.is_square and np.array_equal(D, M) and np.array_equal(D.reverse, M.T) and D.labels.tolist() == CITIES


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_of_pandas_come_back(load, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rng.integers(12, 60), rng.integers(1, 9))) * 10.0 ** rng.integers(-3, 5)
    values[rng.random(values.shape) < rng.choice([0, 0.1])] = np.nan
    frame = pd.DataFrame(values).add_prefix("f")
    labels = rng.choice(["a b", "c,d", 'e"f', "g;h"], len(values))
    frame.insert(rng.integers(values.shape[1] + 1), "class", labels)
    sep, decimal = [(",", "."), (";", ","), ("\t", "."), ("\t", ",")][seed % 4]
    A = load(frame.to_csv(sep=sep, decimal=decimal, index=seed % 3 == 0, na_rep=rng.choice(["", "NA", "?"])))
    assert np.array_equal(A, values, equal_nan=True) and A.labels.tolist() == labels.tolist()


def test_columns_by_name_and_position(load):
    text = "id,x,y,class,patient\n7,1.5,2,1,p\n8,2.5,3,2,p\n9,3.5,4,,q\n"
    for options in [
        {"labels": "class", "groups": "patient", "ignore": "id"},
        {"labels": -2, "groups": 4, "ignore": [0]},
        {"labels": [1, 2, None], "groups": ["p", "p", "q"], "ignore": ["id", "class", "patient"]},
    ]:
        A = load(text, **options)
        assert (+A).tolist() == [[1.5, 2], [2.5, 3], [3.5, 4]]
        assert A.labels.tolist() == [1, 2, None] and A.groups.tolist() == ["p", "p", "q"]


@pytest.mark.parametrize("delimiter", ["\t", ", ", " ; "])
def test_a_number_within_a_label_is_no_feature(load, delimiter):
    A = load("class 1|0.5\nclass 2|0.7\nclass 1|0.1\n".replace("|", delimiter))
    assert A.shape == (3, 1) and A.lablist.tolist() == ["class 1", "class 2"]


def test_one_column_with_decimal_commas(load):
    assert (+load("x\n1,5\n-2\n3,05\n", decimal=",")).tolist() == [[1.5], [-2], [3.05]]


def test_labels_that_would_merge_as_numbers_stay_text(load):
    assert load("x,c\n1,01\n2,1\n", labels="c").labels.tolist() == ["01", "1"]
    assert load("x,c\n1,1.10\n2,1.1\n", labels="c").labels.tolist() == ["1.10", "1.1"]
    assert load("x,c\n1,1.0\n2,1\n", labels="c").labels.tolist() == [1, 1]


def test_a_first_object_without_numbers_is_no_title(load):
    A = load("x,,\ny,3,4\nx,5,6\ny,7,8\n")
    assert A.labels.tolist() == list("xyxy") and np.isnan(A.data[0]).all()


@pytest.mark.parametrize("columns", [2, 3, 12])
def test_the_numbered_rows_and_columns_of_pandas_are_no_data(load, columns):
    values = np.arange(5.0 * columns).reshape(5, -1) * 1.5
    assert np.array_equal(load(pd.DataFrame(values).to_csv()), values)


def test_the_index_of_pandas_never_becomes_a_feature(load):
    frame = pd.DataFrame(X, columns=NAMES).assign(drink=LABELS)
    assert np.array_equal(load(pd.read_csv(io.StringIO(frame.to_csv())).to_csv(index=False)), X)
    with pytest.raises(ValueError, match=r"ignore=\[0"):
        load(pd.concat([frame, frame]).to_csv())


def test_a_matrix_named_by_numbered_classes(load):
    D = load(pd.DataFrame(M, [1, 1, 2, 2], [1, 1, 2, 2]).to_csv(), kind="dissimilarity")
    assert D.is_square and np.array_equal(D, M) and D.labels.tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize("gap", ["", "-"])
def test_the_first_row_of_a_symmetric_matrix_without_a_diagonal_is_no_header(load, gap):
    def text(values):
        return written([[x or gap for x in row] for row in values.tolist()])

    assert np.array_equal(load(text(SYMMETRIC / 8), kind="dissimilarity"), SYMMETRIC / 8)
    with pytest.raises(ValueError, match="line 1 .*header=False"):
        load(text(SYMMETRIC * 2), kind="dissimilarity")
    assert np.array_equal(load(text(SYMMETRIC * 2), kind="dissimilarity", header=False), SYMMETRIC * 2)


def test_row_names_of_r_are_no_feature(load):
    A = load('"a","b","c"\n"1",5,2,"x"\n"2",3,4,"y"\n')
    assert (+A).tolist() == [[5, 2], [3, 4]] and A.featlab.tolist() == ["a", "b"]


@pytest.mark.parametrize("dtype", [int, float])
def test_what_savetxt_writes_is_all_data(load, dtype):
    values, text = np.arange(1, 13, dtype=dtype).reshape(4, 3), io.StringIO()
    np.savetxt(text, values, fmt="%s")
    assert np.array_equal(load(text.getvalue()), values)


BODY = "3,4,y\n5,6,x\n1,9,y\n"
AMBIGUOUS = {
    "thousands or decimals": ("a;b\n1.234;2\n3.456;4\n", "line 2 .*decimal=", {"decimal": "."}, 2),
    "comma either way": ("a\tb\n1,234\t2\n3,456\t4\n", "line 2 .*decimal=", {"decimal": ","}, 2),
    "one column under its name": ("x\n1,5\n2,25\n", "1,5 could be one number", {"decimal": ","}, 2),
    "one column without a name": ("1,5\n2,05\n", "1,5 could be one number", {"delimiter": ","}, 2),
    "two text columns": ("n,x,c\np,1,u\nq,2,v\n", "labels='c'.*ignore=", {"labels": "c", "ignore": "n"}, 2),
    "numbered columns": ("0,1,y\n.5,.2,a\n.3,.6,b\n.2,.1,a\n", "line 1 .*header=True", {"header": True}, 3),
    "numbered whole numbers": ("0,1,2,3\n5,4,8,1\n6,1,3,8\n", "line 1 .*header=True", {"header": False}, 3),
    "wavelengths": ("400,410,420,c\n.5,.2,.7,a\n.3,.6,.1,b\n.2,.1,.5,a\n", "line 1 .*header=", {"header": True}, 3),
    "units": ("a,b,c\ncm,kg,\n" + BODY, r"line 2 .*skip=\[2\]", {"skip": [2]}, 3),
    "dashes for units": ("a,b,c\n-,-,\n" + BODY, r"line 2 .*skip=\[2\]", {"skip": [2]}, 3),
    "repeated header": ("a,b,c\n" + BODY + "a,b,c\n" + BODY, r"line 5 .*skip=\[5\]", {"skip": [5]}, 6),
    "named total": ("a,b,c\n" + BODY + "9,19,Total\n", r"line 5 .*skip=\[5\]", {"skip": [5]}, 3),
    "unnamed total": ("a,b,c\n" + BODY * 2 + "18,38,\n", r"line 8 .*skip=\[\]", {"skip": []}, 7),
    "footnote": ("a,b,c\n" + BODY + "\nSource: me\n", r"line 6 .*skip=\[6\]", {"skip": [6]}, 3),
    "footnote in a spreadsheet": ("c,a\nx,1\ny,2\n,\nSource: me,\n", r"line 5 .*skip=\[5\]", {"skip": [5]}, 2),
    "count above": ("2\n1 2 3\n4 5 6\n", r"line 1 .*skip=\[1\]", {"skip": 1}, 2),
    "Excel's encoding": ("a,c\n1,é\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, 1),
    "Unicode text": ("a\tc\n1\té\n".encode("utf-16"), "encoding='utf-16'", {"encoding": "utf-16"}, 1),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_an_ambiguous_file_names_the_argument_that_settles_it(load, case):
    text, message, options, count = AMBIGUOUS[case]
    with pytest.raises(ValueError, match=message):
        load(text)
    assert len(load(text, **options)) == count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n1,2,x\n3,oops,y\n5,6,x\n", "line 3 has 'oops' in column 'b'"),
        ("x,n.a.,n.a.\n" + "y,3,4\nx,5,6\n", "line 1 has 'n.a.'"),
        ("a,b\n1,5%\n2,7%\n", "line 2 has '5%'"),
        ("a,b,c\n1,2,x\n3,4,y\n5,", "line 4 has 2 cells where 3"),
        ('a,c\n1,"x\n2,y\n', "line 2 opens with a quote"),
        ("a,b,c\n", "no rows"),
        ("", "no rows"),
        ('{"a": [1, 2, 3]}', "it is JSON"),
        ("<!DOCTYPE html>\n<p>404</p>", "a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "prload reads .mat"),
    ],
)
def test_a_faulty_file_gets_one_error_that_names_the_cause(load, text, message):
    with pytest.raises(ValueError, match=f"prload cannot read .*data.csv: .*{message}"):
        load(text)


def test_classes_that_differ_only_in_case_are_pointed_out(load):
    with pytest.warns(PrpyWarning, match="'SETOSA' and 'setosa'"):
        assert len(load("1,setosa\n2,SETOSA\n3,setosa\n").lablist) == 2


@pytest.mark.parametrize("spelled", [CITIES, [c.upper() for c in CITIES], ["Zürich", "New.York", "Oslo", "X3.Rivers"]])
@pytest.mark.parametrize("kind", ["dissimilarity", None])
def test_columns_are_matched_to_rows_by_name(load, spelled, kind):
    D = load(pd.DataFrame(M, CITIES, spelled).iloc[:, [2, 0, 3, 1]].to_csv(), kind=kind)
    assert isinstance(D, DisDataset) and np.array_equal(D, M)


@pytest.mark.parametrize("corner", ["", "id"])
def test_numbers_as_names_are_matched_too(load, corner):
    frame = pd.DataFrame(M, [10, 20, 30, 40], [10, 20, 30, 40]).iloc[:, [2, 0, 3, 1]]
    for spelled in (frame, frame.rename(columns=float)):
        assert np.array_equal(load(spelled.to_csv(index_label=corner), kind="dissimilarity"), M)


@pytest.mark.parametrize(
    "text",
    [
        "0\n4,0\n5,6,0\n1,3,2.5,0\n",
        "0,,,\n4,0,,\n5,6,0,\n1,3,2.5,0\n",
        "-,,,\n4,-,,\n5,6,-,\n1,3,2.5,-\n",
        "0,4,5,1\n0,6,3\n0,2.5\n0\n",
        "a,0\nb,4,0\nc,5,6,0\nd,1,3,2.5,0\n",
        "a\nb,4\nc,5,6\nd,1,3,2.5\n",
        ",a,b,c,d\na,0\nb,4,0\nc,5,6,0\nd,1,3,2.5,0\n",
        "a b c d\na 0\nb 4 0\nc 5 6 0\nd 1 3 2.5 0\n",
        ",a,b,c,d\na,,4,5,1\nb,,,6,3\nc,,,,2.5\nd,,,,\n",
        ",a,b,c\na,,,\nb,4,,\nc,5,6,\nd,1,3,2.5\n",
        ",a,b,c\nb,4,,\nc,5,6,\nd,1,3,2.5\n",
        "  a b   c\nb 4\nc 5 6\nd 1 3 2.5\n",
    ],
)
def test_a_triangle_is_mirrored(load, text):
    D = load(text, kind="dissimilarity")
    assert np.array_equal(D, SYMMETRIC) and D.lablist.tolist() == (list("abcd") if "a" in text else [])


def test_a_large_triangle_is_mirrored(load, rng):
    lower = np.tril(rng.random((45, 45)), -1)
    rows = [[f"n{i}", *lower[i, :i]] for i in range(1, 45)]
    D = load(written([[f"n{i}" for i in range(44)], *rows], delimiter=" "), kind="dissimilarity")
    assert np.array_equal(D, lower + lower.T)


@pytest.mark.parametrize("role", ["ignore", "groups"])
def test_names_that_are_no_labels_still_match_the_columns(load, role):
    text = pd.DataFrame(M, CITIES, CITIES).iloc[:, ::-1].assign(side=list("ewew")).to_csv(index_label="city")
    D = load(text, kind="dissimilarity", labels="side", **{role: "city"})
    assert np.array_equal(D, M) and D.labels.tolist() == list("ewew")


def test_a_matrix_with_a_column_of_classes(load):
    D = load(pd.DataFrame(M, CITIES, CITIES).assign(side=list("ewew")).to_csv(), kind="dissimilarity")
    assert np.array_equal(D, M) and D.labels.tolist() == D.prototypes.labels.tolist() == list("ewew")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2,3\n4,5,6\n", "lack its diagonal"),
        ("1,2,3\n4,5,6\n", "2 x 3, not square"),
        (",a,b\na,0,1\nb,2,0\nTotal,2,1\n", r"skip=\[4\]"),
        (",a,b\na,0,1\nb,2,0\nSumme,2,1\n", r"'Summe' in line 4.*skip=\[4\]"),
        (",a,b,c\na,0,1,2\nb,3,0,4\n", "no row is named like the column 'c'"),
        (",30,10,21\n10,5,0,2\n20,3,1,0\n30,0,4,6\n", "header=True"),
        (",a,b,a\na,0,1,2\na,4,0,3\nb,5,6,0\n", "in different orders"),
    ],
)
def test_what_is_no_matrix_is_refused(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text, kind="dissimilarity")


ARFF = """% a comment
@RELATION drinks
@attribute 'cup size' numeric
@attribute sugar REAL
@attribute class {'thé, vert', café}
@data
1.5, ?, café
2,3,'thé, vert' % as served
{1 4}
5,6,?
"""


def test_arff(load):
    A = load(ARFF)
    assert np.array_equal(A, [[1.5, np.nan], [2, 3], [0, 4], [5, 6]], equal_nan=True)
    assert A.labels.tolist() == ["café", "thé, vert", "thé, vert", None] and A.featlab.tolist() == ["cup size", "sugar"]
    with pytest.raises(ValueError, match="line 11 has 2 values for 3"):
        load(ARFF + "7,8")


def test_arff_without_quotes(load):
    A = load(ARFF.partition("@data")[0] + "@data\n1.5, 2, café\n?,3,?\n4,5,café\n")
    assert np.array_equal(A, [[1.5, 2], [np.nan, 3], [4, 5]], equal_nan=True)
    assert A.labels.tolist() == ["café", None, "café"]


@pytest.mark.parametrize(("cell", "message"), [("7.5", "decimal mark is ','"), ("x", "no plain number")])
def test_a_fault_far_down_is_found(load, cell, message):
    with pytest.raises(ValueError, match=f"line 100 has .*{message}"):
        load("1,5;2;a.b\n" * 99 + f"{cell};2;c\n" + "1,5;2;a.b\n" * 9)


@pytest.mark.parametrize("delimiter", [",", " "])
@pytest.mark.parametrize("row", ["1,2,3", "a,2,3", "1,2,a", '"a,b",2,3'])
@pytest.mark.parametrize("line", [40, 51, 100])
def test_a_short_row_far_down_is_not_filled_up(load, delimiter, row, line):
    rows = [row] * 100
    rows[line - 1] = row.rpartition(",")[0]
    with pytest.raises(ValueError, match=f"line {line} has 2 cells"):
        load("\n".join(rows).replace(",", delimiter), delimiter=delimiter)


def test_line_breaks_in_quoted_cells(load):
    labels = ["a\n1,b\n2,c", "d"] * 25 + ["a\n1,b\n2,c"]
    A = load(written([["two\nlines", "c"], *enumerate(labels)]))
    assert A.labels.tolist() == labels and A.data[:, 0].tolist() == list(range(51))


def test_text_is_not_taken_for_missing_numbers(load):
    A = load("x;y;c\n1,5;2;-\n?;3;a.b,c\n4;;null\n")
    assert A.labels.tolist() == ["-", "a.b,c", "null"] and np.isnan(A.data).sum() == 2


def test_an_argument_that_cannot_apply_is_refused(load):
    with pytest.raises(ValueError, match="variable= does not apply"):
        load("1,2\n", variable="a")
