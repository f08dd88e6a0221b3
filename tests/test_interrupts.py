"""Ctrl-C leaves a learner as it was before the call, or as it is after it."""

import copy
import signal
import sys
from itertools import product

import pytest
import torch
from torch.overrides import TorchFunctionMode

from nte_lit.core.commits import within
from nte_lit.core.storage import digest
from nte_lit.experiments.methods import METHODS
from nte_lit.tangent.oracle import toy
from nte_lit.tangent.trace import Trace


class CtrlC(TorchFunctionMode):
    """Sends the signal at one of the calls to torch, and counts them all."""

    def __init__(self, moment=None):
        super().__init__()
        self.moment, self.calls = moment, 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.calls += 1
        if self.calls == self.moment:
            signal.raise_signal(signal.SIGINT)
        return func(*args, **kwargs or {})


class CtrlCAtALine(CtrlC):
    """The same at a line of the library's own code."""

    def __enter__(self):
        sys.settrace(
            lambda frame, *_: self.trace if frame.f_globals.get("__name__", "").startswith("nte_lit") else None
        )
        return self

    def __exit__(self, *_):
        sys.settrace(None)

    def trace(self, frame, event, argument):
        self.calls += event == "line"
        if event == "line" and self.calls == self.moment:
            signal.raise_signal(signal.SIGINT)
        return self.trace


def fingerprint(learner):
    modes = [module.training for module in learner.model.modules()]
    return digest([learner.model.state_dict(), learner.state_dict()], repr([learner.steps, modes]))


@pytest.fixture(autouse=True)
def default_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


REGULARISERS = ["fromp", "kfr", "ewc", "si", "vcl", "der++"]
CALLS = [("nte", "step"), ("two-signed", "step"), *product(REGULARISERS, ["step", "end_task"])]


@pytest.mark.parametrize("interrupt", [CtrlC, CtrlCAtALine])
@pytest.mark.parametrize("name, call", CALLS)
def test_before_or_after(name, call, interrupt):
    model, x, y = toy()
    learner = METHODS[name].build(model, {"coreset_steps": 1} if name == "vcl" else {}, 0)
    learner.begin_task((x, y)), learner.step(x, y), learner.end_task((x, y)), learner.step(-x, y)
    arguments, whole = (x, y) if call == "step" else [(-x, y)], copy.deepcopy(learner)
    getattr(copy.deepcopy(learner), call)(*arguments)  # a first call does more than later ones
    with interrupt() as counted:
        getattr(whole, call)(*arguments)
    found = set()
    for moment in torch.linspace(1, counted.calls, 25).long().unique().tolist():
        cut = copy.deepcopy(learner)
        with torch.enable_grad(), pytest.raises(KeyboardInterrupt), interrupt(moment):
            getattr(cut, call)(*arguments)
        found.add(fingerprint(cut))
    assert found <= {fingerprint(learner), fingerprint(whole)}


class CtrlCInTorch(CtrlCAtALine):
    """The same at a line of the code that leaves a function mode for one operation, and enters it again."""

    def __enter__(self):
        sys.settrace(lambda frame, *_: self.trace if frame.f_globals.get("__name__") == "torch.overrides" else None)
        return self


def test_the_recorder_is_never_left_on():
    model, x, y = toy()
    Trace(model, x)
    with CtrlCInTorch() as counted:
        Trace(model, x)
    for moment in range(1, counted.calls + 1):
        with pytest.raises(KeyboardInterrupt), CtrlCInTorch(moment):
            Trace(model, x)
        assert not torch.overrides.has_torch_function([x]), moment


def test_a_second_ctrl_c_stops_a_model_that_hangs():
    pressed = []

    def work():
        for press in range(3):
            pressed.append(press)
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        within([], work)
    assert pressed == [0, 1]
