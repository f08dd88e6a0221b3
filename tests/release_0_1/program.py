"""A user's program, as it ran on release 0.1 (commit 66a030a).

That release wrote the checkpoints beside it, each in the middle of the second task, and in `pinned.json` where they led.
They are never regenerated.
"""

import math
from pathlib import Path

import torch
from torch import nn

import nte_lit as nl

HERE = Path(__file__).parent


class Signs(nl.Learner):
    """A method of the user's own, whose state that release saved as a list of attributes."""

    not_saved = ("scratch",)

    def __init__(self, model, lr=0.01):
        super().__init__(model)
        self.lr, self.velocity, self.scratch = lr, {}, object()

    def _step(self, x, y, classes):
        loss = nn.functional.cross_entropy(self.model(x), y)
        parameters = {name: p for name, p in self.model.named_parameters() if p.requires_grad}
        for (name, p), g in zip(parameters.items(), torch.autograd.grad(loss, [*parameters.values()])):
            self.velocity[name] = self.velocity.get(name, 0) / 2 + g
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


def checkpoint(name, mode="continual"):
    return HERE / f"{name.replace(', ', '-')}-{mode}.safetensors"
