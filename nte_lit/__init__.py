"""Continual learning with the Neural Tangent Ensemble and FROMP.

The names in `__all__` are the public API. The submodules are how it is built, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nte_lit.core.learner import Learner
from nte_lit.ensemble.evidence import Evidence
from nte_lit.ensemble.experts import TangentEnsemble
from nte_lit.ensemble.laziness import laziness
from nte_lit.ensemble.two_signed import TwoSignedNTE
from nte_lit.ensemble.update import NTE
from nte_lit.fromp.kfr import KFR
from nte_lit.fromp.memory import memorable_points
from nte_lit.fromp.regulariser import FROMP
from nte_lit.lab.baselines import EWC, SGD, SI, Adam
from nte_lit.lab.data import load
from nte_lit.lab.metrics import Result
from nte_lit.lab.models import mlp
from nte_lit.lab.rehearsal import DERpp, Replay
from nte_lit.lab.run import run
from nte_lit.lab.tasks import Task, permuted, split
from nte_lit.lab.vcl import VCL
from nte_lit.tangent.linearize import linearize, scale_output
from nte_lit.tangent.paths import gradient_paths

if TYPE_CHECKING:
    from nte_lit.fromp.gp import to_gp
    from nte_lit.fromp.kernel import TangentKernel
    from nte_lit.lab.plots import plot

__version__ = "0.1.0"
__all__ = [
    "EWC",
    "FROMP",
    "KFR",
    "NTE",
    "SGD",
    "SI",
    "VCL",
    "Adam",
    "DERpp",
    "Evidence",
    "Learner",
    "Replay",
    "Result",
    "TangentEnsemble",
    "TangentKernel",
    "Task",
    "TwoSignedNTE",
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
    "to_gp",
]

# GPyTorch and matplotlib are slow to import, so these load on first use.
_LAZY = {"TangentKernel": "fromp.kernel", "to_gp": "fromp.gp", "plot": "lab.plots"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'nte_lit' has no attribute {name!r}")
    return getattr(import_module(f"nte_lit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
