"""A damaged file of ours is read rightly or refused with a ValueError, and never raises anything else."""

import copy
import json
import random
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import torch
from release_0_1 import program

import nte_lit as nl
from nte_lit.core import storage
from nte_lit.experiments.experiment import claim, plan
from nte_lit.training.metrics import summary
from nte_lit.training.results import provenance, read_results

SAMPLES = Path(__file__).parents[1] / "nbs/reference/samples/1"
TRIES = 150
pytestmark = pytest.mark.filterwarnings("ignore")


def damaged_bytes(content):
    """Copies that are cut short, or have bytes changed, lost or added."""
    draws = random.Random(0)
    for _ in range(TRIES):
        at, n = draws.randrange(len(content)), draws.choice([1, 1, 2, 8, 64])
        middle = draws.choice([b"", draws.randbytes(n), bytes(n), bytes([content[at] ^ 1]), b"9" * n])
        yield content[:at] + middle + draws.choice([b"", *[content[at + len(middle) :]] * 4, content[at + n :]])


def places(tree):
    keys = tree if isinstance(tree, dict) else range(min(2, len(tree))) if isinstance(tree, list) else ()
    return [place for key in keys for place in [(tree, key), *places(tree[key])]]


def damaged_trees(tree, *more):
    """Copies in which one entry is missing, or is of another kind."""
    draws = random.Random(0)
    for _ in range(TRIES):
        parent, key = draws.choice(places(changed := copy.deepcopy(tree)))
        parent[key] = draws.choice([None, "text", -1, 2.5, 10**30, [], {}, [[1], []], {"a": 1}, *more])
        if draws.random() < 0.2:
            del parent[key]
        yield changed


def refusals(read, versions, write):
    count = 0
    for version in versions:
        write(version)
        try:
            read()
        except ValueError:
            count += 1
    return count


def test_evidence(tmp_path):
    path, whole = tmp_path / "evidence.safetensors", nl.Evidence.load(SAMPLES / "evidence.safetensors")

    def read():
        found = nl.Evidence.load(path)
        assert storage.digest(found.sums, repr(found)) == storage.digest(whole.sums, repr(whole))

    assert refusals(read, damaged_bytes((SAMPLES / "evidence.safetensors").read_bytes()), path.write_bytes) > 100
    trees = damaged_trees(vars(whole), torch.ones(3))
    assert refusals(lambda: nl.Evidence.load(path) + whole, trees, lambda t: storage.save(path, "evidence", t)) > 100


@pytest.mark.parametrize("name", ["2/classifier", "5/classifier", "5/root"])
def test_classifier(tmp_path, name):
    path, sample = tmp_path / "a.safetensors", SAMPLES.parent / f"{name}.safetensors"

    def read():
        assert np.isfinite(nl.ExpertClassifier.load(path).classify(np.eye(2)).probability).all()

    trees = damaged_trees(storage.restore(sample, "classifier"), torch.ones(3))
    trees = (tree | {"name": None} for tree in trees)  # any text there would be looked for on the hub
    assert refusals(read, trees, lambda tree: storage.save(path, "classifier", tree)) > 60


def test_knowledge(tmp_path):
    path, sample = tmp_path / "old.safetensors", SAMPLES.with_name("4") / "knowledge.safetensors"
    whole = repr(nl.Knowledge.load(sample).__getstate__())

    def read():
        assert repr(nl.Knowledge.load(path).__getstate__()) == whole

    assert refusals(read, damaged_bytes(sample.read_bytes()), path.write_bytes) > 100


@pytest.mark.parametrize("name", ["last-layer", "few-examples"])
def test_gp(tmp_path, name):
    path, sample = tmp_path / "gp.safetensors", SAMPLES.with_name("6") / f"{name}.safetensors"
    model, x = torch.nn.Linear(2, 2).double(), torch.eye(2)
    whole = nl.NetworkGP.load(sample, model).predict(x)

    def read():
        assert torch.equal(nl.NetworkGP.load(path, model).predict(x), whole)

    assert refusals(read, damaged_bytes(sample.read_bytes()), path.write_bytes) > 100
    trees = damaged_trees(storage.restore(sample, "GP"), torch.ones(3))
    assert refusals(lambda: nl.NetworkGP.load(path, model), trees, lambda tree: storage.save(path, "GP", tree)) > 60


def test_checkpoint(tmp_path):
    path, content = tmp_path / "checkpoint.safetensors", program.checkpoint("two-signed").read_bytes()
    for version in damaged_bytes(content):
        path.write_bytes(version)
        if version != content:
            with pytest.raises(ValueError, match="checkpoint.safetensors"):
                program.finish(program.LEARNERS["two-signed"](program.network()), out=tmp_path)
            assert path.read_bytes() == version


@pytest.mark.parametrize("name", [name for name in program.LEARNERS if name != "bare"])
def test_state_dict(name):
    program.finish(trained := program.LEARNERS[name](program.network()))
    learner, refused = program.LEARNERS[name](program.network()), 0
    before = learner.state_dict()
    for state in damaged_trees(trained.state_dict(), torch.ones(3)):
        try:
            learner.load_state_dict(state)
        except ValueError:
            refused, now = refused + 1, learner.state_dict()
            assert storage.digest(now, repr(now["settings"])) == storage.digest(before, repr(before["settings"]))
        else:
            learner = program.LEARNERS[name](program.network())
    assert refused


@pytest.mark.parametrize("name", ["results.json", "settings.json"])
def test_json(name, tmp_path):
    path, wanted = Path(shutil.copy(SAMPLES / "command" / name, tmp_path)), {"tasks": 2, "width": 4, "epochs": 1}
    content, experiments = path.read_bytes(), plan(["sgd"], wanted)

    def read():
        if name == "settings.json":
            return claim(tmp_path, experiments, write=False)
        with suppress(ValueError):
            provenance(path)
        return summary(read_results(path))

    read()
    assert refusals(read, damaged_bytes(content), path.write_bytes) > 50
    assert refusals(read, damaged_trees(json.loads(content)), lambda tree: path.write_text(json.dumps(tree))) > 5


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save, tmp_path):
    save(path := tmp_path / "data.npz", x=np.arange(40.0).reshape(20, 2), y=np.arange(20) % 2)

    def read():
        assert nl.load(path, normalize="none").train.base.x.tolist() == np.arange(40.0).reshape(20, 2).tolist()

    assert refusals(read, damaged_bytes(path.read_bytes()), path.write_bytes) > 50
