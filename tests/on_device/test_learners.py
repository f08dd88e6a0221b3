"""Every learner and diagnostic gives on the device what it gives on the CPU, and seldom waits for it."""

import copy
from contextlib import contextmanager
from functools import partial

import pytest
import torch
from torch import nn

import nte_lit as nl
from nte_lit.core.devices import has_float64
from nte_lit.tangent.independence import tested_layouts as layouts_by_test
from nte_lit.tangent.oracle import assert_close

pytestmark = pytest.mark.filterwarnings("ignore:per-example gradients use BatchNorm")


class Adapted(nn.Module):
    """A frozen layer with a low-rank adapter, as LoRA has it."""

    def __init__(self, width):
        super().__init__()
        self.base = nn.Linear(width, width).requires_grad_(False)
        self.down, self.up = nn.Linear(width, 2, bias=False), nn.Linear(2, width, bias=False)

    def forward(self, h):
        return self.base(h) + self.up(self.down(h))


class Reader(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.words, self.positions, self.head = nn.Embedding(9, 4), nn.Embedding(5, 4), nn.Linear(4, 3)
        self.attend = nn.ModuleList(nn.TransformerEncoderLayer(4, 2, 8, 0.0, batch_first=True) for _ in range(depth))
        self.adapters = nn.ModuleList(Adapted(4) for _ in range(depth))

    def forward(self, ids):
        h = self.words(ids) + self.positions(torch.arange(5, device=ids.device))
        for attend, adapter in zip(self.attend, self.adapters):
            h = attend(adapter(h), src_key_padding_mask=ids == 0)
        return self.head(h[:, 0])


def convolutional(depth):
    blocks = [layer for _ in range(depth) for layer in (nn.Conv2d(2, 2, 3, padding=1), nn.BatchNorm2d(2), nn.Tanh())]
    return nn.Sequential(*blocks, nn.Flatten(), nn.Linear(18, 3))


KINDS = {
    "mlp": (lambda depth: nl.mlp(6, [8] * depth, 3), lambda: torch.randn(12, 6)),
    "convolutional": (convolutional, lambda: torch.randn(12, 2, 3, 3)),
    "attention": (Reader, lambda: torch.randint(9, (12, 5)).index_fill(1, torch.tensor(0), 1)),
}
descent = partial(torch.optim.SGD, lr=0.01)  # Adam would blow up the rounding in gradients that are zero
LEARNERS = {
    "sgd": nl.SGD,
    "nte": nl.NTE,
    "nte with a clip": partial(nl.NTE, clip=0.3),
    "fixed experts": partial(nl.NTE, seed_point="init", gradients="seed"),
    "two-signed": nl.TwoSignedNTE,
    "fromp": partial(nl.FROMP, n_memory=6, jitter=1e-2, optimizer=descent),
    "kfr": partial(nl.KFR, n_memory=6, optimizer=descent),
    "ewc": partial(nl.EWC, optimizer=descent),
    "si": partial(nl.SI, optimizer=descent),
    "replay": partial(nl.Replay, n_memory=6, optimizer=descent),
    "der++": partial(nl.DERpp, n_memory=6, optimizer=descent),
    "vcl": partial(nl.VCL, n_memory=6),
}
NEED_FLOAT64 = "fixed experts", "two-signed"
each_kind, each_learner = pytest.mark.parametrize("kind", KINDS), pytest.mark.parametrize("name", LEARNERS)


def case(kind, device, depth=1, dtype=torch.float32):
    torch.manual_seed(0)
    model, x, y = KINDS[kind][0](depth), KINDS[kind][1](), torch.arange(12) % 3
    return model.to(device, dtype), x.to(device, dtype if x.is_floating_point() else None), y.to(device)


def after_a_task(name, model, x, y):
    learner = LEARNERS[name](model)
    learner.begin_task((x, y))
    learner.step(x, y), learner.step(x, y)
    learner.end_task((x, y))
    learner.begin_task((x, y))
    learner.step(x, y)
    return learner


def trained(name, *batch):
    learner = after_a_task(name, *batch)
    learner.load_state_dict(learner.state_dict())
    learner.step(batch[1], batch[2].flip(0))
    return learner.predict(batch[1])


@each_kind
@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "vcl"])  # which draws on the device
def test_learns_as_on_the_cpu(name, kind, device):
    found, expected = (trained(name, *case(kind, where, dtype=torch.float64)) for where in (device, "cpu"))
    assert_close(found, expected, 1e-8)


def reads_in(work, device):
    if device.type == "pretend":
        before = torch.ops.pretend.reads()
        work()
        return torch.ops.pretend.reads() - before
    with torch.profiler.profile() as profile:
        work()
    return sum("Memcpy DtoH" in event.name for event in profile.events())


@each_kind
@each_learner
@pytest.mark.parametrize("depth", [1, 8])
def test_a_step_reads_at_most_twice(name, kind, depth, device):
    model, x, y = case(kind, device, depth)
    learner = after_a_task(name, model, x, y)
    assert 1 <= reads_in(lambda: learner.step(x, y), device) <= 2
    assert 1 <= reads_in(lambda: learner.step(x, y, [0, 1, 2]), device) <= 2


@pytest.mark.parametrize("name", ["sgd", "nte", "two-signed", "kfr"])
@pytest.mark.parametrize("likelihood", ["gaussian", "bernoulli", "tokens"])
def test_so_it_does_with_other_targets(name, likelihood, device):
    model, x, y = case("mlp", device, 4)
    y = nn.functional.one_hot(y).float()
    if likelihood == "tokens":
        if name == "two-signed":
            pytest.skip("it takes no tokens")
        model, x, y = model[1:], x.view(4, 3, 6), y[:4].long()
    learner = LEARNERS[name](model, likelihood=likelihood)
    learner.step(x, y)
    assert 1 <= reads_in(lambda: learner.step(x, y), device) <= 2


@each_learner
def test_a_check_that_waits_still_refuses_in_time(name, device):
    model, x, y = case("convolutional", device)
    learner = after_a_task(name, model, x, y)
    before, predicted = copy.deepcopy(model.state_dict()), learner.predict(x)
    for batch, message in [((x / 0, y), "x holds NaN"), ((x, y + 1), "label 3 is not"), ((x, y - 1), "label -1")]:
        with pytest.raises(ValueError, match=message):
            learner.step(*batch)
    assert all(torch.equal(value, before[key]) for key, value in model.state_dict().items()) and learner.steps == 3
    assert name == "vcl" or torch.equal(learner.predict(x), predicted)


def diagnostics(model, x, y, float64=True):
    start = copy.deepcopy(model.state_dict())
    (learner := nl.NTE(model)).step(x, y)
    ensemble, gp = learner.ensemble(), nl.to_gp(model, (x, y), curvature="diagonal")
    found = [ensemble.predict(x), ensemble.variance(x), torch.tensor(ensemble.entropy), gp(x).covariance_matrix]
    found += [
        nl.memorable_points(model, (x, y), 3),
        nl.linearize(model)(x),
        nl.TangentKernel(model, input_shape=x.shape[1:])(x.flatten(1)).to_dense(),
    ]
    for curvature in ("last-layer", "kronecker"):
        gp = nl.to_gp(model, (x, y), curvature=curvature)
        found += [gp.predict(x), gp.interval(x)[0]]
    if float64:
        found += [
            nl.laziness(model, start, x, y).jacobian_drift,
            nl.to_gp(model, (x, y))(x).variance,
        ]
    return found


@each_kind
def test_diagnoses_as_on_the_cpu(kind, device):
    for found, expected in zip(*(diagnostics(*case(kind, where, dtype=torch.float64)) for where in (device, "cpu"))):
        assert_close(found, expected, 1e-7)


def test_evidence_from_a_file_joins_that_on_the_device(device, tmp_path):
    model, x, y = case("mlp", device)
    (learner := nl.TwoSignedNTE(model)).step(x, y)
    learner.evidence.save(tmp_path / "evidence")
    loaded, odd = nl.Evidence.load(tmp_path / "evidence"), learner.evidence.sums["odd"]
    learner.evidence = loaded + learner.evidence + loaded - learner.evidence
    assert_close(learner.evidence.sums["odd"], 2 * odd)


@pytest.mark.parametrize("kind", [nn.RNN, nn.LSTM, nn.GRU])
def test_recurrent_layers(kind, device):
    class Last(nn.Sequential):
        def forward(self, x):
            return self[0](x.view(-1, 3, 2))[0][:, -1]

    def predicted(name, where):
        _, x, y = case("mlp", where, dtype=torch.float64)
        return trained(name, Last(kind(2, 3, batch_first=True)).to(x), x, y)

    for name in ("nte", "ewc"):
        assert_close(predicted(name, device), predicted(name, "cpu"), 1e-8)


def test_the_row_check_allows_for_tf32(device):
    """A GPU rounds each backward pass differently, by up to one part in 2¹⁰. That must not cost the fast path."""
    torch.manual_seed(0)
    cotangent = torch.randn(32, 5).to(device)

    def layout(order):
        def backward(v):
            return [v[order] * (1 + torch.rand_like(v) / 2**10)]

        return layouts_by_test(backward, cotangent, backward(cotangent), [(32,)])[0]

    assert layout([*range(32)]) == (0, 1) and layout([2, 1, 0, *range(3, 32)]) is None


@contextmanager
def without_float64(device):
    if device.type != "pretend":
        pytest.skip("only the pretend device can give up float64")
    torch.ops.pretend.offer_float64(False), has_float64.cache_clear()
    try:
        yield
    finally:
        torch.ops.pretend.offer_float64(True), has_float64.cache_clear()


@each_kind
@each_learner
def test_without_float64_a_learner_works_or_is_refused_at_once(name, kind, device):
    with without_float64(device):
        model, x, y = case(kind, device)
        if name in NEED_FLOAT64:
            with pytest.raises(ValueError, match="needs float64"):
                LEARNERS[name](model)
        else:
            assert_close(trained(name, model, x, y), trained(name, *case(kind, "cpu")), 1e-3)


def test_without_float64_so_do_the_diagnostics(device):
    with without_float64(device):
        model, x, y = case("mlp", device)
        for found, expected in zip(diagnostics(model, x, y, False), diagnostics(*case("mlp", "cpu"), False)):
            assert_close(found, expected, 1e-3)
        with pytest.raises(ValueError, match="needs float64"):
            nl.laziness(model, model.state_dict(), x, y)
        with pytest.raises(ValueError, match="needs float64"):
            nl.to_gp(model, (x, y), curvature="exact")
        assert_close(*(nl.to_gp(model, (x, y), curvature=kind)(x).variance for kind in ("auto", "last-layer")))
        result = nl.run(nl.FROMP(model, 6), [nl.Task((x, y), (x, y))] * 2, epochs=1, progress=False)
        assert result.average_accuracy == (model(x).argmax(1) == y).sum().item() / 12
