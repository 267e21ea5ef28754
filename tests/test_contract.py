"""The rules that every public mapping keeps. A mapping names a rule that cannot apply to it in `exempt`."""

import pickle
import re
import warnings
from dataclasses import replace

import numpy as np
import pytest

import prpy
from prpy import Dataset, PrpyWarning, Untrained, disdataset, prdataset, randreset
from prpy.core.functions import MappingFunction, TrainableFunction
from prpy.core.results import Result

NAMES = {name: getattr(prpy, name) for name in prpy.__all__}
FUNCTIONS = [value for name, value in NAMES.items() if isinstance(value, MappingFunction) and value.name == name]
RULES = {"forms", "unchanged", "uint8", "batch", "labels", "pickle", "awkward", "finite", "count", "unlabeled"}
CHECKED_INPUT = ("features", "dissimilarities", "targets")


def rule(name, applies=lambda definition: True):
    chosen = [f for f in FUNCTIONS if name not in f.definition.exempt and applies(f.definition)]
    return pytest.mark.parametrize("function", chosen, ids=lambda f: f.name)


def arguments(function):
    return eval(f"[{function.definition.sample}]", NAMES | {"np": np})


def points(count=42, features=4):
    """Whole numbers that fit a byte, and whose differences do not."""
    labels = np.arange(count) % 3 + 1
    values = np.random.default_rng(1).normal(110, 25, (count, features)) + 45 * (labels[:, None] == np.arange(features))
    return values.clip(1, 255).round(), labels


def sets(function, X, labels, dtype=float, spoil=None):
    """A training and a test set of the kind that the function takes."""
    takes, train = function.definition.takes, np.arange(len(X)) < len(X) * 5 // 7
    if takes == "dissimilarities":
        X = np.abs(X[:, None] - X).mean(axis=2).round()
    elif takes == "images":
        X = np.pad(np.kron(X[:, :4].reshape(-1, 2, 2), np.ones((3, 3))), ((0, 0), (1, 2), (2, 1)))
    X = X.astype(dtype)
    if spoil is not None:
        X[3, 1] = X[-2, 1] = spoil
    if takes == "dissimilarities":
        D = disdataset(X, labels)
        return D[train, train], D[~train, train]
    A = prdataset(X, labels)
    if takes == "targets":
        A = replace(A, rows=replace(A.rows, targets=np.arange(len(A)) % 3 + np.sin(np.arange(len(A)))))
    if takes == "scores":
        A = A * (A * prpy.stacked([prpy.bayesl, prpy.bayesl(0.3)])) * prpy.classc
        A = A if function.definition.lists == "join" else A[:, : A.shape[1] // 2].as_one_part()
    return A[train], A[~train]


def run(mapping, T, S):
    randreset(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PrpyWarning)
        return numbers(S * (T * mapping) if isinstance(mapping, Untrained) else T * mapping)


def numbers(output):
    if isinstance(output, Dataset) and output.is_raw:
        return np.concatenate([np.ravel(item) for item in output.data])
    if isinstance(output, list | tuple):
        return np.concatenate([np.ravel(numbers(item)) for item in output] + [[]])
    if isinstance(output, np.ndarray) and output.dtype.kind == "U":
        return np.array([int(label[-1]) for label in output])
    # Plots give handles, which have no numbers to compare.
    return np.array(output, float) if isinstance(output, Dataset | Result | np.ndarray | float | int) else np.zeros(0)


def default(function):
    return function(None, *arguments(function))


def is_trainable(definition):
    return isinstance(NAMES[definition.name], TrainableFunction)


def assert_same(first, second):
    np.testing.assert_allclose(first, second, rtol=1e-7, atol=1e-9 * np.abs(first).max(initial=0))


def test_exemptions_name_a_rule_and_give_a_reason():
    exemptions = [item for function in FUNCTIONS for item in function.definition.exempt.items()]
    assert [name for name, reason in exemptions if name not in RULES or not reason] == []


@rule("forms")
def test_call_forms_agree(function):
    T, S = sets(function, *points())
    args = arguments(function)
    expected = run(default(function), T, S)
    named = dict(zip(function.definition.positional, args, strict=False))
    for mapping in [function(*args), function([], *args), function(**named)]:
        assert_same(expected, run(mapping, T, S))
    for call in [lambda: function(T, *args)] + [lambda: T * function] * (not args):
        randreset(0)
        assert_same(expected, numbers(S * call() if isinstance(function, TrainableFunction) else call()))


@rule("unchanged")
def test_input_is_not_changed(function):
    T, S = sets(function, *points())
    before = pickle.dumps((T, S))
    run(default(function), T, S)
    for now, then in zip((T, S), pickle.loads(before), strict=True):
        assert np.array_equal(now, then) and np.array_equal(now.labels, then.labels)
        assert np.array_equal(now.prior, then.prior) and np.array_equal(now.ids, then.ids)


@rule("uint8")
def test_bytes_and_floats_agree(function):
    assert_same(*(run(default(function), *sets(function, *points(), dtype)) for dtype in (float, np.uint8)))


@rule("batch", lambda definition: definition.gives != "result")
def test_output_does_not_depend_on_the_batch(function):
    T, S = sets(function, *points())
    w = T * default(function) if isinstance(function, TrainableFunction) else default(function)
    alone = [np.ravel(numbers(S[rows] * w)) for rows in (slice(0, 1), slice(1, 5), slice(5, None))]
    assert_same(np.ravel(numbers(S * w)), np.concatenate(alone))


@rule("labels")
def test_text_and_number_labels_agree(function):
    X, labels = points()
    names = [f"class {label}" for label in labels]
    assert_same(*(run(default(function), *sets(function, X, given)) for given in (labels, names)))


@rule("pickle")
def test_it_pickles(function):
    T, S = sets(function, *points())
    mapping = default(function)
    assert_same(run(mapping, T, S), run(pickle.loads(pickle.dumps(mapping)), T, S))
    if isinstance(mapping, Untrained):
        w = T * mapping
        assert_same(numbers(S * w), numbers(S * pickle.loads(pickle.dumps(w))))


def awkward_sets(function, case):
    X, labels = points(14, 20) if case == "more features than objects" else points()
    if case == "constant feature":
        X[:, 2] = 0.1
    elif case == "duplicate objects":
        X[3:12] = np.tile(X[:3], (3, 1))
        X[12] = X[13]
    elif case == "class of one object":
        labels[0] = 4
    elif case == "empty class":
        labels[-1] = 4
    return sets(function, X, labels)


@rule("awkward")
@pytest.mark.parametrize(
    "case",
    ["constant feature", "duplicate objects", "more features than objects", "class of one object", "empty class"],
)
def test_awkward_data_gives_finite_output_or_an_explained_error(function, case):
    try:
        output = run(default(function), *awkward_sets(function, case))
    except ValueError as error:
        assert type(error) is ValueError and function.name in str(error) and len(str(error)) > 50
    else:
        assert np.isfinite(output).all()


@rule("finite", lambda kind: not kind.missing and (kind.takes in CHECKED_INPUT or kind.gives == "dissimilarities"))
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_missing_and_infinite_values_are_located(function, value):
    T, S = sets(function, *points(), spoil=value)
    with pytest.raises(ValueError, match=f"object 3 has {value} in column 1; replace"):
        run(default(function), T, S)


@rule("count", lambda definition: is_trainable(definition) and definition.takes != "images")
def test_wrong_number_of_columns_is_explained(function):
    T, S = sets(function, *points())
    w = T * default(function)
    if function.definition.columnwise and function.definition.takes == "dissimilarities":
        assert_same(numbers(S * w)[:, 1:], numbers(S[:, 1:] * w))
        return
    with pytest.raises(ValueError, match=r"trained on \d+ \w+, but got \d+ columns?\. Give it"):
        numbers(prdataset(np.hstack([+S, +S])) * w)


@rule("unlabeled", lambda definition: definition.takes != "scores")
def test_no_labels_work_or_are_asked_for(function):
    try:
        output = run(default(function), *sets(function, points()[0], None))
    except ValueError as error:
        assert re.search("needs label", str(error))
    else:
        assert np.isfinite(output).all() and function.definition.gives != "scores"
