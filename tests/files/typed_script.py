"""A user's script. test_typing.py has mypy check it, and runs it."""

from typing import assert_type

import numpy as np

from prpy import *

A = prdataset(np.random.default_rng(0).normal(size=(40, 3)), [1, 2] * 20)
w = A * ldc
assert_type(w, Trained)
assert_type(ldc(A, 0.1), Trained)
assert_type(A * ldc(0.1), Trained)
assert_type(scalem("variance") * pcam(2) * qdc, Untrained)
assert_type(A * (pcam * ldc * classc), Trained)
assert_type(A * w, Dataset)
assert_type(A * w * classc, Dataset)
assert_type(A[:10, :2] * 2.0, Dataset)
assert_type(A * as_mapping(as_estimator(ldc)), Trained)

error: float = float(A * w * testc)
wrong: int = int(np.sum(A * w * labeld != A.labels))
means = w.means + (+A).mean(axis=0)
errors = [float(testc(A, v)) for v in A * [ldc, nmc]]
table = prcrossval(A, [ldc, knnc(3)], 5).to_frame()
combined = A * (A * (stacked([ldc, qdc]) * meanc)) * testc
print(f"{error:.2f}", confmat(A * w), combined, (A * w * testc) < 0.5)

D = disdataset(+distm(A), A.labels)
assert_type(D, DisDataset)
T, S = gendat(D, 0.5, rng=0)
v = T * (selection(5) * eads * bayesl(0.01))
assert_type(v, Trained)
print(S * v * testc, S.shape, (T * selection(5))[:, :2], (D + 1).shape, np.sqrt(D).shape)

scatterd(A[:, :2])
plotc(A[:, :2] * ldc)
prsave("model.prpy", v)
print(S * prload("model.prpy") * testc)
