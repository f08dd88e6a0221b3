"""Continual learning with the Neural Tangent Ensemble and FROMP.

The names in `__all__` are the public API. The submodules are how it is built, and may change.
Each name is imported when it is first used, so that `import nte_lit` loads nothing else, not even torch.
"""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

_NAMES_IN = {
    "classifier.classifier": "ExpertClassifier",
    "data.load": "load",
    "data.tasks": "Task permuted split",
    "ensemble.evidence": "Evidence",
    "ensemble.experts": "TangentEnsemble",
    "ensemble.laziness": "laziness",
    "ensemble.two_signed": "TwoSignedNTE",
    "ensemble.update": "NTE",
    "experiments.models": "mlp",
    "experiments.sweep": "sweep",
    "fromp.fitting": "to_gp",
    "fromp.gp": "NetworkGP",
    "fromp.kernel": "TangentKernel",
    "fromp.regulariser": "FROMP",
    "knowledge.knowledge": "Knowledge",
    "knowledge.merge": "merge",
    "knowledge.protect": "protect",
    "knowledge.repair": "repair",
    "learners.descent": "Descent",
    "learners.learner": "Learner",
    "learners.settings": "Settings setting",
    "learners.state": "State",
    "likelihoods.base": "Likelihood",
    "likelihoods.independent": "Gaussian",
    "memory.choosing": "memorable_points",
    "methods.ewc": "EWC",
    "methods.kfr": "KFR",
    "methods.plain": "SGD Adam",
    "methods.replay": "DERpp Replay",
    "methods.si": "SI",
    "methods.vcl": "VCL",
    "tangent.gradient_paths": "gradient_paths",
    "tangent.linearize": "linearize scale_output",
    "training.metrics": "Result",
    "training.plots": "plot",
    "training.run": "run",
    "training.trainers": "attach",
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names.split()}
__all__ = sorted(_MODULE_OF)

if TYPE_CHECKING:  # the same, for editors and type checkers; a test holds the two together
    from nte_lit.classifier.classifier import ExpertClassifier
    from nte_lit.data.load import load
    from nte_lit.data.tasks import Task, permuted, split
    from nte_lit.ensemble.evidence import Evidence
    from nte_lit.ensemble.experts import TangentEnsemble
    from nte_lit.ensemble.laziness import laziness
    from nte_lit.ensemble.two_signed import TwoSignedNTE
    from nte_lit.ensemble.update import NTE
    from nte_lit.experiments.models import mlp
    from nte_lit.experiments.sweep import sweep
    from nte_lit.fromp.fitting import to_gp
    from nte_lit.fromp.gp import NetworkGP
    from nte_lit.fromp.kernel import TangentKernel
    from nte_lit.fromp.regulariser import FROMP
    from nte_lit.knowledge.knowledge import Knowledge
    from nte_lit.knowledge.merge import merge
    from nte_lit.knowledge.protect import protect
    from nte_lit.knowledge.repair import repair
    from nte_lit.learners.descent import Descent
    from nte_lit.learners.learner import Learner
    from nte_lit.learners.settings import Settings, setting
    from nte_lit.learners.state import State
    from nte_lit.likelihoods.base import Likelihood
    from nte_lit.likelihoods.independent import Gaussian
    from nte_lit.memory.choosing import memorable_points
    from nte_lit.methods.ewc import EWC
    from nte_lit.methods.kfr import KFR
    from nte_lit.methods.plain import SGD, Adam
    from nte_lit.methods.replay import DERpp, Replay
    from nte_lit.methods.si import SI
    from nte_lit.methods.vcl import VCL
    from nte_lit.tangent.gradient_paths import gradient_paths
    from nte_lit.tangent.linearize import linearize, scale_output
    from nte_lit.training.metrics import Result
    from nte_lit.training.plots import plot
    from nte_lit.training.run import run
    from nte_lit.training.trainers import attach
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'nte_lit' has no attribute {name!r}")
        return getattr(import_module(f"nte_lit.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
