"""Pattern recognition in the style of PRTools: datasets flow through mappings joined by `*`.

>>> T, S = gendat(distm(gendatb(rng=0)), 0.5, rng=0)
>>> float(S * (T * (selection(10) * eads * bayesl)) * testc) < 0.3
True
"""

import typing as _typing

from prpy.classifiers.densities import *
from prpy.classifiers.linear import *
from prpy.classifiers.mixtures import *
from prpy.classifiers.naive_bayes import *
from prpy.classifiers.neighbours import *
from prpy.classifiers.networks import *
from prpy.classifiers.normal import *
from prpy.classifiers.parzen import *
from prpy.classifiers.perceptrons import *
from prpy.classifiers.pseudo_euclidean import *
from prpy.classifiers.quadratic import *
from prpy.classifiers.radial_networks import *
from prpy.classifiers.radial_support_vectors import *
from prpy.classifiers.subspace_linear import *
from prpy.classifiers.support_vectors import *
from prpy.classifiers.trees import *
from prpy.clustering.centres import *
from prpy.clustering.hierarchy import *
from prpy.clustering.kmeans import *
from prpy.clustering.relabelling import *
from prpy.combiners.decision_rules import *
from prpy.combiners.ensembles import *
from prpy.combiners.multiclass import *
from prpy.combiners.rules import *
from prpy.combiners.structure import *
from prpy.combiners.votes import *
from prpy.core import missing as _missing
from prpy.core import namespace as _namespace
from prpy.core.composition import *
from prpy.core.construct import *
from prpy.core.feedback import *
from prpy.core.functions import *
from prpy.core.join import *
from prpy.core.mapping import *
from prpy.core.randomness import *
from prpy.data.augmentation import *
from prpy.data.bundled import *
from prpy.data.categories import *
from prpy.data.classes import *
from prpy.data.gaussians import *
from prpy.data.generators import *
from prpy.data.getters import *
from prpy.data.kinds import *
from prpy.data.missing import *
from prpy.data.renaming import *
from prpy.data.sampling import *
from prpy.data.setters import *
from prpy.dissimilarity.diagnosis import *
from prpy.dissimilarity.embedding import *
from prpy.dissimilarity.geometry import *
from prpy.dissimilarity.lp_classifier import *
from prpy.dissimilarity.prototypes import *
from prpy.dissimilarity.proximity import *
from prpy.dissimilarity.representation import *
from prpy.dissimilarity.rescaling import *
from prpy.dissimilarity.sammon import *
from prpy.dissimilarity.signature import *
from prpy.dissimilarity.similarities import *
from prpy.dissimilarity.spaces import *
from prpy.dissimilarity.subsets import *
from prpy.dissimilarity.symmetry import *
from prpy.dissimilarity.triangles import *
from prpy.evaluation.confusion import *
from prpy.evaluation.crossvalidation import *
from prpy.evaluation.decisions import *
from prpy.evaluation.learning_curves import *
from prpy.evaluation.neighbour_errors import *
from prpy.evaluation.performance import *
from prpy.evaluation.rejection import *
from prpy.evaluation.roc import *
from prpy.evaluation.tuning import *
from prpy.features.criteria import *
from prpy.features.projections import *
from prpy.features.scaling import *
from prpy.features.selection import *
from prpy.features.transforms import *
from prpy.images.conversion import *
from prpy.images.files import *
from prpy.images.filters import *
from prpy.images.geometry import *
from prpy.images.intensity import *
from prpy.images.measurements import *
from prpy.images.moments import *
from prpy.images.regions import *
from prpy.interop.from_sklearn import *
from prpy.interop.to_sklearn import *
from prpy.io.loading import *
from prpy.io.saving import *
from prpy.oneclass.centres import *
from prpy.oneclass.densities import *
from prpy.oneclass.errors import *
from prpy.oneclass.linear_programming import *
from prpy.oneclass.neighbours import *
from prpy.oneclass.sets import *
from prpy.oneclass.spheres import *
from prpy.plots.asymmetry import *
from prpy.plots.boundaries import *
from prpy.plots.confusion import *
from prpy.plots.dendrogram import *
from prpy.plots.densities import *
from prpy.plots.disagreement import *
from prpy.plots.figures import *
from prpy.plots.grid import *
from prpy.plots.images import *
from prpy.plots.matrices import *
from prpy.plots.one_class import *
from prpy.plots.regression import *
from prpy.plots.results import *
from prpy.plots.scatter import *
from prpy.regression.linear import *
from prpy.regression.neighbours import *
from prpy.regression.targets import *
from prpy.studies.asymmetry import *
from prpy.studies.characterization import *
from prpy.studies.disagreements import *
from prpy.studies.novelty import *
from prpy.studies.problems import *
from prpy.studies.projection import *
from prpy.studies.rates import *
from prpy.studies.space import *

if not _typing.TYPE_CHECKING:  # type checkers follow the star imports
    __all__ = _namespace.public_names()
    __getattr__ = _missing.explain_missing
