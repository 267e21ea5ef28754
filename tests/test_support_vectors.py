from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC, NuSVC
from support import asymmetric, words

from prpy import *
from prpy.classifiers import margin_interior, margin_pairs, margin_solver
from prpy.classifiers.kernel_expansion import margins

pytestmark = pytest.mark.filterwarnings("error::prpy.PrpyWarning")


def signs(A):
    return np.where(A.nlab == 0, 1.0, -1.0)


def quadratic_features(X):
    """Their products are (x·y + 1)² - 1."""
    pairs = [X[:, i] * X[:, j] * np.sqrt(2) for i, j in combinations(range(X.shape[1]), 2)]
    return np.column_stack([X * np.sqrt(2), X**2, *pairs])


def objective(features, y, outputs):
    """The soft-margin objective, for C = 1, of the linear function that has these outputs."""
    scale = np.abs(features).max(axis=0)
    weights = np.linalg.lstsq(np.column_stack([features / scale, np.ones(len(y))]), outputs)[0][:-1] / scale
    return weights @ weights / 2 + np.maximum(0, 1 - y * outputs).sum()


def optimum(features, y):
    import cvxpy as cp

    scale = features.std(axis=0)
    v, bias = cp.Variable(features.shape[1]), cp.Variable()
    losses = cp.pos(1 - cp.multiply(y, features / scale @ v + bias))
    return cp.Problem(cp.Minimize(cp.sum_squares(v / scale) / 2 + cp.sum(losses))).solve(cp.CLARABEL)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["diabetes", "auto_mpg"])
@pytest.mark.parametrize("degree", [1, 2])
def test_svc_reaches_its_optimum_on_unscaled_data_where_a_capped_libsvm_does_not(name, degree):
    A = prdatasets(name)
    X, y = +A - (+A).mean(axis=0), signs(A)
    features = X if degree == 1 else quadratic_features(X)
    best = optimum(features, y)
    assert objective(features, y, margins(svc(A, "p", degree), A)[:, 0]) == pytest.approx(best, rel=1e-5)
    libsvm = SVC(kernel="poly", degree=degree, gamma=1, coef0=1, max_iter=20_000).fit(X, y)
    assert objective(features, y, libsvm.decision_function(X)) > 1.05 * best


def test_libsvc_reaches_its_optimum_on_unscaled_data():
    A = prdatasets("auto_mpg")
    features, y = quadratic_features(+A), signs(A)
    reached = objective(features, y, margins(libsvc(A, "p", 2), A)[:, 0])
    assert reached == pytest.approx(optimum(features - features.mean(axis=0), y), rel=1e-4)


def test_an_ill_conditioned_kernel_matrix_reaches_the_optimum_too():
    A = prdatasets("auto_mpg")[::2]
    K = A * proxm(A, "h", 1)
    w = svc(K, 0)
    np.testing.assert_allclose(margins(w, K[:, w.support]), margins(svc(A), A), atol=0.02)


@pytest.mark.parametrize("kernel", [proxm("p", 2), proxm("r", 3)], ids=["on features", "on a factor"])
def test_an_optimiser_that_stops_short_warns(kernel, monkeypatch):
    monkeypatch.setattr(margin_interior, "_MOST_STEPS", 2)
    monkeypatch.setattr(margin_pairs.Dual, "improve", lambda self, budget: False)
    with pytest.warns(PrpyWarning, match="svc stopped short of its optimum"):
        svc(gendatb(rng=0), kernel)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        (proxm("p", 1), {"kernel": "linear"}),
        (proxm("p", 3), {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
        (proxm("h", 2), {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 0}),
        (proxm("r", 2), {"gamma": 1 / 4}),
    ],
    ids=["linear", "cubic", "homogeneous", "radial"],
)
def test_margins_agree_with_libsvm_on_scaled_data(kernel, options, seed):
    A = gendats([40 * (seed + 1)] * 2, 3, rng=seed) / 2
    X = +A - (+A).mean(axis=0)
    expected = SVC(C=2, tol=1e-6, **options).fit(X, signs(A)).decision_function(X)
    np.testing.assert_allclose(margins(svc(A, kernel, 2), A)[:, 0], expected, atol=0.01)


@pytest.mark.parametrize("kept_rows", [5, 300])
def test_a_kernel_that_is_never_held_gives_the_same_classifier(kept_rows, monkeypatch):
    A = gendats([150, 150], 5, rng=0)
    whole = svc(A, "r", 2, 10)
    monkeypatch.setattr(margin_solver, "WHOLE_MATRIX", 10)
    monkeypatch.setattr(margin_pairs, "_NEWCOMERS", 16)
    monkeypatch.setattr(margin_pairs, "_KEPT_ENTRIES", kept_rows * len(A))
    np.testing.assert_allclose(margins(svc(A, "r", 2, 10), A), margins(whole, A), atol=2e-3)


@pytest.mark.parametrize("classifier", [svc, libsvc])
def test_a_kernel_matrix_and_a_dissimilarity_equal_their_kernel(classifier):
    A = gendatm(80, rng=0)
    T, S = gendat(A, 0.5, rng=0)
    for kernel in (proxm("r", 5), proxm("d", 1)):
        K, L = gendat(A * proxm(A, **kernel.params), 0.5, rng=0)
        np.testing.assert_allclose(+(L * classifier(K, 0)), +(S * classifier(T, kernel)), atol=2e-3)
    assert float(S * classifier(T, proxm("d", 1)) * testc) < 0.4


def test_a_plain_square_kernel_matrix_is_cross_validated():
    A = gendatb(rng=0)
    K = prdataset(+(A * proxm(A, "r", 3)), A.labels)
    assert float(prcrossval(K, svc(0), 5, rng=0)) == float(prcrossval(A, svc("r", 3), 5, rng=0))


def test_raw_objects_are_measured_against_support_objects_only():
    calls = []

    def shared_letters(x, y):
        calls.append(x)
        return len(set(x) & set(y))

    w = prdataset(*words()) * svc(proxm(shared_letters, symmetric=True))
    calls.clear()
    assert (prdataset(["abcdab", "ijklij"]) * w * labeld).tolist() == [1, 2]
    assert len(calls) == 2 * len(w.support) < 80


def test_an_asymmetric_matrix_is_refused_and_not_mirrored():
    with pytest.raises(ValueError, match="svc needs a symmetric kernel.*symavg"):
        asymmetric() * svc(0)
    assert float(prcrossval(asymmetric(60), symavg * svc(0), 5, rng=0)) < 0.3


def test_libsvc_trains_the_pairwise_machines_of_libsvm():
    T, S = gendat(prdatasets("iris"), 0.5, rng=0)
    libsvm = SVC(kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-6, decision_function_shape="ovo").fit(+T, T.labels)
    w = libsvc(T, "p", 2)
    np.testing.assert_allclose(margins(w, S), libsvm.decision_function(+S), atol=0.02)
    assert np.array_equal(S * w * labeld, libsvm.predict(+S)) and np.array_equal(w.support, np.sort(libsvm.support_))


def test_coupling_recovers_posteriors_from_their_pairwise_odds(rng):
    from prpy.classifiers.pairwise_kernels import coupled

    logs, (first, second) = np.log(rng.dirichlet(np.ones(4), 10)), np.triu_indices(4, 1)
    np.testing.assert_allclose(coupled(logs[:, first] - logs[:, second], 4), logs, atol=1e-8)


@pytest.mark.parametrize("name", ["sonar", "ionosphere"])
def test_pksvc_is_the_nu_machine_on_the_parzen_width(name):
    A = prdatasets(name)
    w = pksvc(A, 1.5)
    assert w.sig == pytest.approx(1.5 * 3 * np.sqrt(2) * parzenc(A).h)
    assert w.nu == pytest.approx(2 * knnc(A).errors[0], rel=0.011)
    expected = NuSVC(nu=w.nu, gamma=w.sig**-2, tol=1e-7).fit(+A, signs(A)).decision_function(+A)
    np.testing.assert_allclose(margins(w, A)[:, 0], expected, atol=0.01)


def test_rbsvc_finds_a_width_at_any_scale():
    T, S = gendat(gendatb([100, 100], rng=0), 0.4, rng=0)
    w, scaled = rbsvc(T), rbsvc(T * 1024)
    assert scaled.sig == pytest.approx(1024 * w.sig) and float(S * w * testc) < 0.08
    assert rbsvc(T[::5]).sig == pksvc(T[::5]).sig


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (svc(C=0), "above 0 for C"),
        (svc(10), "Give C second"),
        (svc("p", 200), "overflows"),
        (libsvc(0), "columns of this 100 x 2 matrix are not its rows"),
        (pksvc(-1), "above 0 for alf"),
    ],
)
def test_bad_arguments_are_explained(classifier, message):
    with pytest.raises(ValueError, match=message):
        gendatb(rng=0) * classifier
