"""Release 0.1's signatures, flags, numbers and files, which every later release must keep."""

import json
import shutil
from importlib import import_module

import pytest
from release_0_1 import program

import nte_lit as nl

PINNED = json.loads((program.HERE / "pinned.json").read_text())


def close_to(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-12)


def assert_extends(now, then):
    """New parameters come after the old ones, and are optional. A required one may become optional."""
    required = {name: default for name, _, default in then if "empty" in default}
    now = [[name, kind, required.get(name, default)] for name, kind, default in now]
    named = [p for p in then if p[1] != "VAR_KEYWORD"]
    assert now[: len(named)] == named and all(p in now for p in then)
    assert all("empty" not in default or kind == "VAR_KEYWORD" for _, kind, default in now[len(named) :])


@pytest.mark.parametrize("name", PINNED["names"])
def test_signature(name):
    now, then = program.surface(name), PINNED["names"][name]
    assert name in nl.__all__ and getattr(import_module(then["module"]), name) is getattr(nl, name)
    assert_extends(now["parameters"], then["parameters"])
    for member, parameters in then["members"].items():
        assert_extends(now["members"][member] or [], parameters or [])


def test_flags():
    assert {flag: program.flags()[flag] for flag in PINNED["flags"]} == PINNED["flags"]


@pytest.mark.parametrize("name", [name for name in PINNED["settings"] if name != "bare"])
def test_settings(name):
    now, then = json.loads(json.dumps(program.LEARNERS[name](program.network()).settings)), PINNED["settings"][name]
    for key in now.get("optimizer", {}).keys() ^ then.get("optimizer", {}).keys():  # torch's own differ by version
        now["optimizer"].pop(key, None), then["optimizer"].pop(key, None)
    added_since = {"exact_up_to": 100, "rank": None, "hold": "predictions", "replay": 0}
    added_since |= {"sampling": "weights", "train_samples": 1, "hold_out": False, "coreset": "random"}
    added_since |= {"heads": "shared", "warm_steps": 0}
    assert all(now.pop(key, default) == default for key, default in added_since.items()) and now == then


@pytest.mark.parametrize("case", PINNED["trained"])
def test_training_gives_the_same_numbers(case):
    assert program.trained(*case.split(": ")) == close_to(PINNED["trained"][case])


@pytest.mark.parametrize("n_outputs", PINNED["analysed"])
def test_analysis_gives_the_same_numbers(n_outputs):
    assert program.analysed(int(n_outputs)) == close_to(PINNED["analysed"][n_outputs])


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
