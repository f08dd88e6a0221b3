"""Continual learning with the Neural Tangent Ensemble and FROMP.

The names in `__all__` are the public API. The submodules are how it is built, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nte_lit.data.load import load
from nte_lit.data.tasks import Task, permuted, split
from nte_lit.ensemble.evidence import Evidence
from nte_lit.ensemble.experts import TangentEnsemble
from nte_lit.ensemble.laziness import laziness
from nte_lit.ensemble.two_signed import TwoSignedNTE
from nte_lit.ensemble.update import NTE
from nte_lit.experiments.models import mlp
from nte_lit.experiments.sweep import sweep
from nte_lit.fromp.regulariser import FROMP
from nte_lit.learners.descent import Descent
from nte_lit.learners.learner import Learner
from nte_lit.likelihoods.likelihood import Gaussian, Likelihood
from nte_lit.memory.choosing import memorable_points
from nte_lit.methods.anchored import EWC, SI
from nte_lit.methods.kfr import KFR
from nte_lit.methods.plain import SGD, Adam
from nte_lit.methods.replay import DERpp, Replay
from nte_lit.methods.vcl import VCL
from nte_lit.tangent.gradient_paths import gradient_paths
from nte_lit.tangent.linearize import linearize, scale_output
from nte_lit.training.metrics import Result
from nte_lit.training.run import run
from nte_lit.training.trainers import attach

if TYPE_CHECKING:
    from nte_lit.classifier.classifier import ExpertClassifier
    from nte_lit.fromp.gp import to_gp
    from nte_lit.fromp.kernel import TangentKernel
    from nte_lit.training.plots import plot

__version__ = "0.2.0"
__all__ = [
    "Adam",
    "DERpp",
    "Descent",
    "EWC",
    "Evidence",
    "ExpertClassifier",
    "FROMP",
    "Gaussian",
    "KFR",
    "Learner",
    "Likelihood",
    "NTE",
    "Replay",
    "Result",
    "SGD",
    "SI",
    "TangentEnsemble",
    "TangentKernel",
    "Task",
    "TwoSignedNTE",
    "VCL",
    "attach",
    "gradient_paths",
    "laziness",
    "linearize",
    "load",
    "memorable_points",
    "mlp",
    "permuted",
    "plot",
    "run",
    "scale_output",
    "split",
    "sweep",
    "to_gp",
]

# GPyTorch, matplotlib and scikit-learn are slow to import, so these load on first use.
_LAZY = {"TangentKernel": "fromp.kernel", "to_gp": "fromp.gp", "plot": "training.plots"}
_LAZY |= {"ExpertClassifier": "classifier.classifier"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'nte_lit' has no attribute {name!r}")
    return getattr(import_module(f"nte_lit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
