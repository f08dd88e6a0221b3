"""A program written against release 0.1 still runs, and the checkpoints that it wrote resume."""

import inspect
import json
import shutil

import pytest
from release_0_1 import program

import nte_lit as nl

PINNED = json.loads((program.HERE / "pinned.json").read_text())


def close_to(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-12)


@pytest.mark.parametrize("name", PINNED["names"])
def test_arguments_keep_their_names_and_places(name):
    then = [argument for argument, kind, _ in PINNED["names"][name]["parameters"] if kind != "VAR_KEYWORD"]
    assert list(inspect.signature(getattr(nl, name)).parameters)[: len(then)] == then


@pytest.mark.parametrize("name", program.LEARNERS)
def test_training_lowers_the_loss(name):
    learner, (data, _) = program.LEARNERS[name](program.network()), program.STREAMS["one head"][1][0]

    def loss():
        return -learner.predict(program.X)[range(12), program.Y].log().mean()

    before = loss()
    nl.run(learner, [nl.Task(data, data)], 4, 5, progress=False)
    assert loss() < before


def resumed(name, mode, folder):
    """Finish a stored run, and count the steps that this takes."""
    shutil.copy(program.checkpoint(name, mode), folder / "checkpoint.safetensors")
    learner, calls = program.LEARNERS[name](program.network()), []
    step = learner.step
    learner.step = lambda *batch: calls.append(1) or step(*batch)
    return learner, program.finish(learner, out=folder, mode=mode), len(calls)


@pytest.mark.parametrize("name", program.RESUMED)
def test_a_checkpoint_resumes(name, tmp_path):
    learner, result, n_steps = resumed(name, "continual", tmp_path)
    found = [*learner.predict(program.X[:2]).flatten().tolist(), *result.losses]
    assert n_steps == 3 and found == close_to(PINNED["trained"][f"{name}: one head"][:-2])


def test_separate_training_resumes(tmp_path):
    _, result, n_steps = resumed("adam", "separate", tmp_path)
    assert n_steps == 3 and result.losses == close_to(PINNED["separate"])
