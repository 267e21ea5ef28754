"""Work on joblib's workers and on a Dask cluster gives the numbers of a serial run."""

import joblib
import numpy as np
import pytest
from distributed import Client

from prpy import *


def numbers(n_jobs):
    def uphill(a, b):
        return np.abs(a - b).sum() + max(b[0] - a[0], 0)

    A = gendatb(40, rng=0)
    D = A * proxm(A, uphill, n_jobs=n_jobs)
    options = {"rng": 0, "n_jobs": n_jobs}
    results = [
        D,
        prcrossval(A, [proxm(uphill) * selection(4, "random") * eads * bayesl, ldc], 4, 2, **options),
        cleval(A, ldc, [3, 6], 3, **options),
        asymmetry_study(D, sizes=[3], repeats=3, **options),
        problem_space(["Banana-100", A], [nmc, qdc], **options),
    ]
    return np.concatenate([np.ravel(+result) for result in results])


def test_local_workers():
    assert np.array_equal(numbers(2), numbers(None))


@pytest.mark.filterwarnings("ignore")
def test_dask_cluster():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        with joblib.parallel_config(backend="dask"):
            distributed = numbers(-1)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert np.array_equal(distributed, numbers(None))


def test_trees_that_are_bagged_in_threads_are_those_of_a_serial_run():
    A = gendatd(600, 10, rng=0)
    threads, serial = (A * (A * baggingc(dtc(nfeat=2), 6, rng=0, n_jobs=n_jobs)) for n_jobs in (None, 1))
    assert np.array_equal(threads, serial)
