"""A user's program, written against release 0.1 (commit 66a030a).

That release ran this file once, to write `pinned.json` and the checkpoints beside it. They are never regenerated.
"""

import inspect
import json
import math
import shutil
import tempfile
from pathlib import Path

import torch
from torch import nn

import nte_lit as nl
from nte_lit.lab.cli import make_parser

HERE = Path(__file__).parent


class Signs(nl.Learner):
    """A method of the user's own, with a setting and a state."""

    _setting_names = ("lr",)
    _state_names = ("velocity",)

    def __init__(self, model, lr=0.01):
        super().__init__(model)
        self.lr, self.velocity, self.scratch = lr, {}, object()

    def _step(self, x, y, classes):
        loss = nn.functional.cross_entropy(self.model(x), y)
        for (name, p), g in zip(self._parameters.items(), torch.autograd.grad(loss, [*self._parameters.values()])):
            self.velocity[name] = self.velocity.get(name, 0) / 2 + g.to(self._device, self._precision)
            p.detach().sub_(self.lr * self.velocity[name].tanh())
        return loss


class Bare(nl.Learner):
    """One that declares nothing."""

    def __init__(self, model, lr=0.1):
        super().__init__(model)
        self.optimizer = torch.optim.SGD(model.parameters(), lr=lr)

    def _step(self, x, y, classes):
        self.optimizer.zero_grad()
        (loss := nn.functional.cross_entropy(self.model(x), y)).backward()
        self.optimizer.step()
        return loss


LEARNERS = {
    "nte": lambda m: nl.NTE(m, 0.05, clip=0.5),
    "nte, init": lambda m: nl.NTE(m, 0.05, 0.5, "init", 0.1),
    "nte, fixed": lambda m: nl.NTE(m, seed_point="init", scale=0.1, gradients="seed"),
    "two-signed": nl.TwoSignedNTE,
    "two-signed, independent": lambda m: nl.TwoSignedNTE(m, weighting="independent"),
    "fromp": lambda m: nl.FROMP(m, 5, prior_precision=0.1),
    "frorp-l2": lambda m: nl.FROMP(m, 5, select="random", kernel="identity"),
    "kfr": lambda m: nl.KFR(m, 5, memory_batch=3),
    "sgd": lambda m: nl.SGD(m, 0.1, 0.9, True),
    "adam": lambda m: nl.Adam(m, 0.01),
    "ewc": nl.EWC,
    "si": nl.SI,
    "vcl": lambda m: nl.VCL(m, 5, coreset_steps=2, n_samples=2),
    "replay": lambda m: nl.Replay(m, 5, memory_batch=3),
    "der++": lambda m: nl.DERpp(m, 5, memory_batch=3),
    "signs": Signs,
    "bare": Bare,
}
RESUMED = ("nte, fixed", "two-signed", "signs", "bare")  # beside those in nbs/reference/samples/1


def wave(*shape, phase=0):
    """Numbers that depend on no random generator."""
    return (torch.arange(math.prod(shape), dtype=torch.float64).square() + phase).sin().view(shape)


def network(n_outputs=3, phase=0, dtype=torch.float64):
    """No tensor has 16 entries: from there on, torch's normal draws depend on the processor."""
    model = nn.Sequential(nn.Linear(4, 3), nn.LayerNorm(3), nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, n_outputs))
    for k, p in enumerate(model.to(dtype).parameters()):
        p.data.copy_(wave(*p.shape, phase=k + 1 + phase) * 0.7)
    model[0].weight.requires_grad_(False)
    return model


X, Y = wave(12, 4), torch.arange(12) % 2
STREAMS = {  # the number of outputs, and the tasks; labels come in several types
    "one head": (3, [((X, Y), None), ((-X, (Y + 1).float()[:, None]), None)]),
    "a head each": (3, [((X, Y), [0, 1]), ((-X, (Y + 1).int()), [2, 1])]),
    "one logit": (1, [((X, Y), None), ((X.flip(1), Y.tolist()), None)]),
}


def finish(learner, stream="one head", **options):
    tasks = [nl.Task(data, data, classes) for data, classes in STREAMS[stream][1]]
    return nl.run(learner, tasks, 2, 5, progress=False, **options)


def trained(name, stream, dtype=torch.float64):
    learner = LEARNERS[name](network(STREAMS[stream][0], dtype=dtype))
    result = finish(learner, stream)
    return [*learner.predict(X[:2]).flatten().tolist(), *result.losses, result.average_accuracy, result.forgetting]


def analysed(n_outputs, dtype=torch.float64):
    model, seed = network(n_outputs, dtype=dtype), network(n_outputs, 0.01, dtype).state_dict()
    ensemble, gp, x = nl.TangentEnsemble(model, seed), nl.to_gp(model, (X, Y), 0.5), X[:2].to(dtype)
    report = nl.laziness(model, seed, X, Y)
    found = [ensemble.predict(x), ensemble.variance(x), ensemble.expert_probs(x, [0, -1]), ensemble.prune(0.5)(x)]
    found += [gp(x).mean, gp(x).covariance_matrix, gp.logits(x).variance, nl.linearize(model)(x)]
    found += [nl.scale_output(model, 2)(x), nl.TangentKernel(model, 1)(x).to_dense()]
    found += [nl.memorable_points(model, (X, Y), 4, select) for select in ("memorable", "least", "random", "sampled")]
    scalars = [ensemble.lipschitz(x), ensemble.entropy, *list(vars(report).values())[:4]]
    return [value for tensor in found for value in tensor.flatten().tolist()] + scalars


def parameters_of(function):
    return [[p.name, p.kind.name, repr(p.default)] for p in inspect.signature(function).parameters.values()]


def surface(name):
    """A public name's module, parameters and members."""
    value = getattr(nl, name)
    members = {}
    for owner in getattr(value, "__mro__", ()):
        for key in (key for key in vars(owner) if owner.__module__.startswith("nte_lit") and key[0] != "_"):
            members[key] = parameters_of(member) if inspect.isroutine(member := getattr(value, key)) else None
    return {"module": value.__module__, "parameters": parameters_of(value), "members": members}


def flags():
    commands = make_parser()._subparsers._group_actions[0].choices
    return {
        f"{name} {flag}": [type(action).__name__, getattr(action.type, "__name__", None), repr(action.default)]
        for name, command in commands.items()
        for action in command._actions
        for flag in action.option_strings or [action.dest]
    }


def write_checkpoint(name, mode="continual"):
    """Stop in the middle of the second task."""
    learner = LEARNERS[name](network())
    step, calls = learner.step, iter(range(9))
    learner.step = lambda *batch: (next(calls), step(*batch))[1]
    with tempfile.TemporaryDirectory() as folder:
        try:
            finish(learner, out=folder, mode=mode)
        except StopIteration:
            shutil.copy(Path(folder, "checkpoint.safetensors"), checkpoint(name, mode))


def checkpoint(name, mode="continual"):
    return HERE / f"{name.replace(', ', '-')}-{mode}.safetensors"


if __name__ == "__main__":
    pinned = {
        "names": {name: surface(name) for name in nl.__all__},
        "flags": flags(),
        "settings": {name: make(network()).settings for name, make in LEARNERS.items()},
        "trained": {
            f"{name}: {stream}": trained(name, stream)
            for name in LEARNERS
            for stream in STREAMS
            if name not in ("signs", "bare") or stream == "one head"
        },
        "analysed": {n: analysed(n) for n in (1, 3)},
        "separate": finish(LEARNERS["adam"](network()), mode="separate").losses,
    }
    (HERE / "pinned.json").write_text(json.dumps(pinned) + "\n")
    for name in RESUMED:
        write_checkpoint(name)
    write_checkpoint("adam", "separate")
