"""Continual learning with the Neural Tangent Ensemble and FROMP.

The names in `__all__` are the public API. The submodules are how it is built, and may change.
"""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING, Any

from nte_lit.core.descent import Descent
from nte_lit.core.learner import Learner
from nte_lit.core.likelihood import Gaussian, Likelihood
from nte_lit.data.load import load
from nte_lit.data.tasks import Task, permuted, split
from nte_lit.ensemble.evidence import Evidence
from nte_lit.ensemble.experts import TangentEnsemble
from nte_lit.ensemble.laziness import laziness
from nte_lit.ensemble.two_signed import TwoSignedNTE
from nte_lit.ensemble.update import NTE
from nte_lit.fromp.regulariser import FROMP
from nte_lit.lab.models import mlp
from nte_lit.lab.sweep import sweep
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
    from nte_lit.ensemble.classifier import ExpertClassifier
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
_LAZY |= {"ExpertClassifier": "ensemble.classifier"}

# The modules of release 0.1 that are gone, and those that now hold what they held.
_MOVED = {
    "core.calls": "core.models core.snapshots core.seeds",
    "core.limits": "core.checks",
    "tangent.paths": "tangent.gradient_paths",
    "tangent.series": "ensemble.series ensemble.sums",
    "fromp.kfr": "methods.kfr",
    "fromp.memory": "memory.choosing memory.keeping",
    "lab.baselines": "methods.plain methods.anchored",
    "lab.checkpoints": "training.checkpoints training.results",
    "lab.data": "data.load",
    "lab.metrics": "training.metrics",
    "lab.plots": "training.plots",
    "lab.rehearsal": "methods.replay",
    "lab.run": "training.run",
    "lab.tasks": "data.tasks",
    "lab.vcl": "methods.vcl",
}


def _find(homes: str, name: str) -> Any:
    modules = [import_module(f"nte_lit.{home}") for home in homes.split() if name[:2] != "__" or name == "__all__"]
    if found := [getattr(module, name) for module in modules if hasattr(module, name)]:
        return sum(found, []) if name == "__all__" else found[0]
    raise AttributeError(f"nte_lit has no attribute {name!r} here")


for _old, _homes in _MOVED.items():
    _alias = sys.modules[f"nte_lit.{_old}"] = module_from_spec(ModuleSpec(f"nte_lit.{_old}", None))
    vars(_alias)["__getattr__"] = partial(_find, _homes)
    setattr(sys.modules[_alias.__name__.rpartition(".")[0]], _old.rpartition(".")[2], _alias)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'nte_lit' has no attribute {name!r}")
    return getattr(import_module(f"nte_lit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
