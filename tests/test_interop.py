"""prpy beside scikit-learn and pandas."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    LeaveOneOut,
    PredefinedSplit,
    cross_val_predict,
)
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator
from support import asymmetric, asymmetric_matrix, words
from test_contract import FUNCTIONS, default, points, sets

from prpy import *
from prpy.core.scores import Scores

X, NUMBERS = points(60)
LABELS = np.array(["c", "a", "b"])[NUMBERS - 1]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("mapping", [ldc, scalem * knnc, pcam, ridger, selection(2) * bayesl], ids=lambda u: u.name)
def test_estimator_checks_pass(mapping):
    outcomes = check_estimator(as_estimator(mapping), on_fail=None)
    assert len(outcomes) > 40 and [o["check_name"] for o in outcomes if o["status"] == "failed"] == []


@pytest.mark.filterwarnings("ignore::prpy.PrpyWarning")
def test_every_classifier_becomes_a_classifier():
    for function in (f for f in FUNCTIONS if isinstance(default(f), Untrained) and f.definition.gives == "data"):
        T, S = sets(function, *points())
        output = S * (T * default(function))
        names_classes = output.featlab is not None and output.featlab[:3].tolist() == [1, 2, 3]
        assert is_classifier(as_estimator(default(function))) == (isinstance(output, Scores) and names_classes), (
            function
        )


def test_an_estimator_gives_what_its_mapping_gives():
    A, u = prdataset(X, LABELS), pcam(2) * qdc
    fitted = pickle.loads(pickle.dumps(as_estimator(u).fit(X, LABELS)))
    assert np.array_equal(fitted.predict(X), A * (A * u) * labeld)
    assert np.allclose(fitted.predict_proba(X), A * (A * u) * classc) and fitted.classes_.tolist() == list("abc")
    piped = make_pipeline(as_estimator(pcam(2)), as_estimator(qdc)).fit(X, LABELS)
    assert np.array_equal(piped.predict(X), fitted.predict(X))
    assert is_regressor(as_estimator(scalem * ridger))


def test_a_grid_reaches_the_parameters_of_each_step():
    grid = {"pcam-1__n": [1, 3], "knnc__k": [1, 9]}
    search = GridSearchCV(as_estimator(pcam * pcam * knnc), grid, cv=3).fit(X, LABELS)
    for params, score in zip(search.cv_results_["params"], search.cv_results_["mean_test_score"], strict=True):
        peer = make_pipeline(PCA(params["pcam-1__n"]), as_estimator(knnc(params["knnc__k"])))
        assert score == pytest.approx(np.mean(cross_val_predict(peer, X, LABELS, cv=3) == LABELS))
    with pytest.raises(ValueError, match="no parameter 'ldc__k'.*ldc__r"):
        as_estimator(ldc).set_params(ldc__k=1)


def test_a_seed_fixes_a_random_mapping():
    first, second = (as_estimator(baggingc(nmc, 3), random_state=3).fit(X, LABELS).predict_proba(X) for _ in range(2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("u", [knndc(1), selection(4) * bayesl, selection(4, both_directions=True) * bayesl], ids=str)
def test_pairwise_folds_drop_held_out_prototypes(u):
    M, labels = asymmetric_matrix()
    D = disdataset(M, labels)
    theirs = cross_val_predict(as_estimator(u), M, labels, cv=PredefinedSplit(prcrossval(D, None, 5, rng=0)[0]))
    assert np.array_equal(theirs, prcrossval(D, u, 5, rng=0).labels)


@pytest.mark.parametrize(
    "u", [eads * bayesl, selection(3) * symavg, stacked([bayesl, makesym * knndc]) * meanc], ids=str
)
def test_pairwise_input_refuses_the_reverse_direction(u):
    with pytest.raises(ValueError, match="scikit-learn passes only.*prcrossval"):
        as_estimator(u).fit(*asymmetric_matrix())


def test_what_scikit_learn_cannot_express_is_refused():
    with pytest.raises(ValueError, match="cannot reject"):
        as_estimator(rejectc(ldc)).fit(X, LABELS)
    with pytest.raises(TypeError, match="leave out labeld"):
        as_estimator(ldc * labeld)
    for estimator in [SVC, DBSCAN(), ldc]:
        with pytest.raises(TypeError, match="as_mapping needs"):
            as_mapping(estimator)


@pytest.mark.parametrize(
    "estimator",
    [
        GaussianNB(),
        SVC(decision_function_shape="ovo", class_weight={"a": 9}),
        RidgeClassifier(),
        KNeighborsClassifier(2),
        OutputCodeClassifier(GaussianNB(), random_state=0),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_wrapped_classifier_labels_as_it_predicts(estimator, rng):
    new = rng.normal(125, 30, (300, 4))
    w = pickle.loads(pickle.dumps(prdataset(X, LABELS) * as_mapping(estimator)))
    assert np.array_equal(prdataset(new) * w * labeld, clone(estimator).fit(X, LABELS).predict(new))
    assert np.allclose((new * w).sum(axis=1), 1) and not hasattr(estimator, "classes_")


def test_a_tuned_threshold_and_fractional_labels_count():
    estimator, y = FixedThresholdClassifier(GaussianNB(), threshold=0.95), NUMBERS > 1
    A = prdataset(X, y + 0.5)
    assert np.array_equal(A * (A * as_mapping(estimator)) * labeld, estimator.fit(X, y).predict(X) + 0.5)


def test_priors_reach_a_wrapped_classifier():
    A = prdataset(X, LABELS, prior=[0.8, 0.1, 0.1])
    assert np.allclose(X * (A * as_mapping(GaussianNB())), GaussianNB(priors=A.prior).fit(X, LABELS).predict_proba(X))
    weighted = SVC(class_weight=dict(zip("abc", 3 * A.prior, strict=True)), gamma=1e-3).fit(X, LABELS)
    assert np.array_equal(A * (A * as_mapping(SVC(gamma=1e-3))) * labeld, weighted.predict(X))


def test_wrapped_steps_are_trained_in_each_fold():
    holes = np.where(np.arange(X.size).reshape(X.shape) % 17, X, np.nan)
    steps = [SimpleImputer(), SelectKBest(k=3), LinearDiscriminantAnalysis()]
    u = as_mapping(steps[0]) * as_mapping(steps[1]) * as_mapping(steps[2])
    theirs = cross_val_predict(make_pipeline(*steps), holes[:24], LABELS[:24], cv=LeaveOneOut())
    assert np.array_equal(prcrossval(prdataset(holes[:24], LABELS[:24]), u).labels, theirs)


def test_a_wrapped_estimator_on_precomputed_input_gets_only_training_objects():
    M, labels = asymmetric_matrix()
    estimator = KNeighborsClassifier(3, metric="precomputed")
    ours = prcrossval(prdataset(M, labels), as_mapping(estimator)).labels
    assert np.array_equal(ours, cross_val_predict(estimator, M, labels, cv=LeaveOneOut()))
    with pytest.raises(ValueError, match="against themselves"):
        asymmetric() * (selection(3) * as_mapping(KernelPCA(kernel="precomputed")))


def test_a_wrapped_classifier_finds_its_prototypes():
    T, S = gendat(asymmetric(), 0.5, rng=0)
    w = T * (eads * as_mapping(LogisticRegression()))
    assert np.array_equal(S * w, S[:, ::-1] * w)


def test_text_and_regression():
    texts, labels = words()
    steps, A = [CountVectorizer(analyzer="char"), MultinomialNB()], prdataset(texts, labels)
    w = A * (as_mapping(steps[0]) * as_mapping(steps[1]))
    assert np.allclose(A * w, make_pipeline(*steps).fit(texts, labels).predict_proba(texts))
    assert np.allclose((X * (gendatr(X, NUMBERS) * as_mapping(Ridge())))[:, 0], Ridge().fit(X, NUMBERS).predict(X))


def test_a_random_estimator_follows_the_seed_and_joins_the_panel():
    A, u = prdataset(X, LABELS), as_mapping(RandomForestClassifier(3))
    first, second = (disagreement(A, [u, ldc, nmc], folds=3, rng=1) for _ in range(2))
    assert np.array_equal(first, second) and "RandomForestClassifier" in repr(first)


def test_a_wrapped_estimator_is_not_saved(tmp_path):
    with pytest.raises(TypeError, match=r"cannot store the GaussianNB \(of sklearn\)"):
        prsave(tmp_path / "w.prpy", prdataset(X, LABELS) * (scalem * as_mapping(GaussianNB())))


def test_frames_come_in_and_go_out():
    frame = pd.DataFrame(X, columns=list("wxyz")).assign(kind=pd.Categorical(LABELS))
    A = prdataset(frame, "kind")
    assert np.array_equal(np.asarray(A), X) and A.to_frame().columns.tolist() == list("wxyz")
    assert A.to_frame().index.tolist() == LABELS.tolist()
    w = A * ldc
    assert np.array_equal(frame[list("zyxw")] * w, X * w)
    assert prcrossval(A, [ldc, nmc], 3).to_frame().index.tolist() == ["ldc", "nmc"]


def test_short_files_and_pipelines_load_neither_pandas_nor_scikit_learn(tmp_path):
    code = """import sys; sys.modules["pandas"] = None
from prpy import *
prsave("a.csv", gendatb(rng=0)); A = prload("a.csv")
print(prcrossval(A, ldc, 2)._repr_html_(), "sklearn" in sys.modules)"""
    code = f"import os; import sys; sys.path.insert(0, os.getcwd()); os.chdir({str(tmp_path)!r})\n{code}"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith("False\n")
